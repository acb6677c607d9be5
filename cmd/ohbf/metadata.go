package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ohbf/ohbf/ohbf"
)

// keyRecord is what a filter says about its keys: their format, and what the command has put in
// its metadata, as a JSON object. Saved filters depend on the names of the members.
type keyRecord struct {
	Format ohbf.KeyFormat `json:"-"`

	// Named is the format, in a filter whose maker has made the keys itself.
	Named   string `json:"ohbf.keys,omitzero"`
	Columns int    `json:"ohbf.columns,omitzero"`

	// Digests has the numbers of hex digits in the filter's digests. It is nil if the keys
	// are not digests, and empty while there are no keys to tell by.
	Digests []int `json:"ohbf.digests,omitzero"`
	Mixed   bool  `json:"ohbf.mixed,omitzero"` // whether text that is not hex is its own key, and no error
}

// recordIn returns the record in some metadata. It is zero if the metadata is all its maker's own.
func recordIn(metadata []byte) (r keyRecord) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(metadata, &r)); ok && wrong.Field != "" {
		return keyRecord{Named: wrong.Field + " as a " + wrong.Value}
	}
	return r
}

func (r keyRecord) exists() bool { return r.Named != "" || r.Columns > 0 }

// recordOf returns a filter's record. The fallback supplies what the filter does not say.
func recordOf(h ohbf.Info, fallback keyRecord) (keyRecord, error) {
	r := recordIn(h.Metadata)
	if r.Format = h.KeyFormat; !r.exists() {
		if r.Columns = fallback.Columns; fallback.Format.Window() == 0 {
			r.Format = cmp.Or(r.Format, fallback.Format)
		}
	} else if r.Named != "" && r.Format == ohbf.Text && (r.Format.UnmarshalText([]byte(r.Named)) != nil || r.Format.Window() > 0) {
		return r, fmt.Errorf("it has keys of the format %s, which this version does not know", excerpt([]byte(r.Named)))
	}
	if r.Columns = max(r.Columns, 1); len(r.Digests) == 0 && h.Len > 0 {
		r.Digests = nil
	}
	return r, nil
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
	if !old.exists() || slices.Equal(old.Digests, r.Digests) && (old.Digests == nil) == (r.Digests == nil) && old.Mixed == r.Mixed {
		return nil
	}
	return f.SetMetadata(r.metadata(f.Metadata()))
}

// join returns the record of two filters together, if a line has the same key in both.
func (r keyRecord) join(other keyRecord) (keyRecord, error) {
	switch r.Mixed = r.Mixed || other.Mixed; {
	case r.Format != other.Format:
		return r, fmt.Errorf("one has --keys %v, and the other --keys %v", r.Format, other.Format)
	case r.Columns != other.Columns && r.Format.Window() == 0:
		return r, fmt.Errorf("one has keys of %s, and the other of %s", r.columnCount(), other.columnCount())
	case r.Digests == nil || other.Digests == nil:
		r.Digests = nil
	default:
		r.addDigests(other.Digests...)
	}
	return r, nil
}

func (r keyRecord) columnCount() string { return counted(uint64(r.Columns), "column") }

// flagRecord returns the record that the flags stand for.
func (in *input) flagRecord() keyRecord {
	return keyRecord{Format: in.format.KeyFormat, Columns: max(1, len(in.table.columns), len(in.fields))}
}

// adopt has the input make keys as a filter does. The flags count only where it records nothing.
func (in *input) adopt(f *opened) error {
	asked := in.flagRecord()
	r, err := recordOf(f.Info(), asked)
	if err != nil {
		return locate(f.name, err)
	} else if in.format.given && asked.Format != r.Format {
		return fmt.Errorf("%s was made with --keys %v, so --keys %v would find other keys; leave the flag out", f.name, r.Format, asked.Format)
	} else if asked.Columns != r.Columns && r.Format.Window() == 0 {
		return fmt.Errorf("%s has keys of %s, and the flags give %s; give --column or --field once for each", f.name, r.columnCount(), asked.columnCount())
	}
	in.keys.keyRecord = r
	return nil
}
