package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ohbf/ohbf/ohbf"
)

// keyRecord is what a filter's metadata, as a JSON object, says about its keys. Saved filters
// depend on the names of its members.
type keyRecord struct {
	Format  keyFormat `json:"ohbf.keys"`
	Columns int       `json:"ohbf.columns,omitzero"` // if a key is a row of several

	// Digests has the numbers of hex digits in the filter's digests. It is nil if the keys
	// are not digests, and empty while there are no keys to tell by.
	Digests  []int `json:"ohbf.digests,omitzero"`
	Capitals bool  `json:"ohbf.capitals,omitzero"` // whether digests in text keys have A to F, not a to f
}

// recordIn returns the record in some metadata. It is zero if the metadata is all its maker's own.
func recordIn(metadata []byte) (r keyRecord) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(metadata, &r)); ok && wrong.Field != "" {
		return keyRecord{Format: keyFormat(wrong.Field + " as a " + wrong.Value)}
	}
	return r
}

// recordOf returns a filter's record or, if it has none, the fallback.
func recordOf(f *ohbf.Filter, fallback keyRecord) keyRecord {
	r := recordIn(f.Metadata())
	if r.Format == "" {
		return fallback
	} else if len(r.Digests) == 0 && f.Len() > 0 {
		r.Digests = nil
	}
	return r
}

// metadata returns the record among whatever other members some old metadata has.
func (r keyRecord) metadata(old []byte) []byte {
	// None of this can fail, since old metadata that has a record is a JSON object.
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal(old, &members)
	delete(members, "ohbf.digests")
	text, _ := json.Marshal(r)
	_ = json.Unmarshal(text, &members)
	text, _ = json.Marshal(members)
	return text
}

// update records the digests that a filter has gained or, if it has other keys, that it has none.
func (r keyRecord) update(f *ohbf.Filter) error {
	if len(r.Digests) == 0 && f.Len() > 0 {
		r.Digests = nil
	}
	old := recordIn(f.Metadata())
	if old.Format == "" || slices.Equal(old.Digests, r.Digests) && (old.Digests == nil) == (r.Digests == nil) {
		return nil
	}
	return f.SetMetadata(r.metadata(f.Metadata()))
}

// join returns the record of two filters together, if a line has the same key in both.
func (r keyRecord) join(other keyRecord) (keyRecord, error) {
	undecided := func(r keyRecord) bool { return r.Digests != nil && len(r.Digests) == 0 }
	switch {
	case r.Format != other.Format:
		return r, fmt.Errorf("one has --keys %v, and the other --keys %v", r.Format, other.Format)
	case r.Columns != other.Columns:
		return r, fmt.Errorf("one has keys of %s, and the other of %s", r.columnCount(), other.columnCount())
	case undecided(r):
		return other, nil
	case undecided(other):
	case r.Digests != nil && other.Digests != nil && r.Capitals == other.Capitals:
		r.Digests = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Digests, other.Digests))))
	case r.Format == hexKeys:
		r.Digests = nil
	case r.Digests != nil || other.Digests != nil:
		return r, errors.New("one holds digests, and the other text or digests in another letter case; build both with --keys hex, or with --keys text")
	}
	return r, nil
}

func (r keyRecord) columnCount() string { return counted(uint64(cmp.Or(r.Columns, 1)), "column") }

// flagRecord returns the record that the flags stand for.
func (in *input) flagRecord() keyRecord {
	r := keyRecord{Format: cmp.Or(in.format, textKeys)}
	if len(in.table.columns) > 1 {
		r.Columns = len(in.table.columns)
	}
	return r
}

// adopt has the input make keys as a filter records them. The flags count only if it records nothing.
func (in *input) adopt(f *opened) error {
	asked := in.flagRecord()
	r := recordOf(f.Filter, asked)
	if !slices.Contains(keyFormats, r.Format) {
		return fmt.Errorf("%s has keys of the format %s, which this version does not know", f.name, excerpt([]byte(r.Format)))
	} else if in.format != "" && in.format != r.Format {
		return fmt.Errorf("%s was made with --keys %v, so --keys %v would find other keys; leave the flag out", f.name, r.Format, in.format)
	} else if asked.Columns != r.Columns {
		return fmt.Errorf("%s has keys of %s, and the flags give %s; give --column once for each", f.name, r.columnCount(), asked.columnCount())
	}
	in.keys.keyRecord = r
	return nil
}
