// Package policy lets a Pebble database keep an ohbf filter in each of its tables.
//
//	options := &pebble.Options{}
//	options.Levels[0].FilterPolicy = policy.Rate(0.01) // the other levels inherit it
//	db, err := pebble.Open(folder, options)
package policy

import (
	"github.com/cockroachdb/pebble/v2"

	"github.com/ohbf/ohbf/ohbf"
)

// Rate is a pebble.FilterPolicy whose filters have this false-positive rate.
type Rate float64

// Name is stored in each table. It leaves the rate out, because a saved filter describes
// itself: tables that were written at one rate stay useful after a change to another.
func (Rate) Name() string { return "ohbf" }

// MayContain asks a filter where it lies, in Pebble's block cache.
func (Rate) MayContain(_ pebble.FilterType, filter, key []byte) bool {
	// With an error the answer is true, so Pebble reads the table and loses nothing but time.
	found, _ := ohbf.ContainsSaved(filter, key)
	return found
}

// NewWriter returns what builds the filter of one table.
func (r Rate) NewWriter(pebble.FilterType) pebble.FilterWriter {
	return &writer{rate: float64(r), offsets: []int{0}}
}

// writer holds a table's keys until the end, when it knows how large a filter they need.
type writer struct {
	rate    float64
	data    []byte
	offsets []int // key i is from offsets[i] up to offsets[i+1]
}

// AddKey copies the key, since Pebble reuses its memory.
func (w *writer) AddKey(key []byte) {
	w.data = append(w.data, key...)
	w.offsets = append(w.offsets, len(w.data))
}

// Finish appends the filter of the keys so far to dst, and forgets them. Pebble takes no error
// here, so a table whose filter cannot be made gets an empty one, which rules out no key.
func (w *writer) Finish(dst []byte) []byte {
	saved, err := w.build()
	w.data, w.offsets = w.data[:0], w.offsets[:1]
	if err != nil {
		pebble.DefaultLogger.Errorf("a table gets no filter: %v", err)
	}
	return append(dst, saved...)
}

func (w *writer) build() ([]byte, error) {
	keys, err := ohbf.PackedKeys(w.data, w.offsets)
	if err != nil {
		return nil, err
	}
	count := max(len(w.offsets)-1, 1)
	f, err := ohbf.New(uint64(count), w.rate, ohbf.WithLayout(ohbf.Blocked), ohbf.Fixed())
	if err != nil {
		return nil, err
	}
	defer f.Close()
	f.AddMany(keys)
	return f.MarshalBinary()
}
