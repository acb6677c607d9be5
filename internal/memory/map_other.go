//go:build !unix

package memory

import (
	"errors"
	"io"
	"os"
)

// MapFile reads the file into a new region. Windows could map it, but could not put the
// rest of the region behind it, nor always let a save replace it meanwhile.
func MapFile(file *os.File, offset, fileSize, size uint64) (*Region, error) {
	r, err := Alloc(size, nil)
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, int64(offset), int64(fileSize)), r.Bytes[:fileSize]); err != nil {
		r.Release()
		return nil, &os.PathError{Op: "read", Path: file.Name(), Err: err}
	}
	return r, nil
}

// MapShared fails.
func MapShared(int, uint64, uint64, bool) (*Region, error) { return nil, errors.ErrUnsupported }

// Sync fails.
func Sync([]byte) error { return errors.ErrUnsupported }
