package ohbf

import (
	"bytes"
	"io"
	"math"
)

// SavedSize returns the number of bytes that saving the filter writes.
func (f *Filter) SavedSize() uint64 { return f.core.Describe().FileSize() }

// WriteTo writes the filter to w, in constant extra memory. Beside concurrent
// adds it writes a valid filter, with at least the keys it had at the start.
func (f *Filter) WriteTo(w io.Writer) (written int64, err error) { return f.core.WriteTo(w) }

// MarshalBinary returns the bytes that [Filter.WriteTo] writes.
func (f *Filter) MarshalBinary() ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(f.SavedSize(), math.MaxInt)))
	_, err := f.WriteTo(buffer)
	return buffer.Bytes(), err
}

// Save writes the filter to a file, atomically and durably: after a failure or
// a crash, path holds the old file or the new one, whole. The new file takes the
// old one's permissions. A symbolic link at path is replaced, not followed.
// It refuses to replace a live shared file.
//
// It writes a temporary file named .ohbf-* beside path, which a crash can leave.
func (f *Filter) Save(path string) error { return f.core.Save(path) }
