//go:build !unix

package memory

import (
	"errors"
	"io"
	"os"
)

// MapFile reads the file into a new region. Windows could map it, but could not always
// let a save replace it meanwhile.
func MapFile(file *os.File, size uint64) (*Region, error) {
	r, err := Alloc(size, nil)
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, int64(size)), r.Bytes); err != nil {
		r.Release()
		return nil, &os.PathError{Op: "read", Path: file.Name(), Err: err}
	}
	return r, nil
}

func dropPages([]byte) {}

// MapShared fails.
func MapShared(int, uint64, uint64, bool) (*Region, error) { return nil, errors.ErrUnsupported }

// Sync fails.
func Sync([]byte) error { return errors.ErrUnsupported }
