//go:build !unix

package memory

import (
	"errors"
	"io"
	"os"
)

const canMap = false

// MapFile reads the file into a new region: this system has no mmap.
func MapFile(file *os.File, offset, fileSize, size uint64) (*Region, error) {
	r, err := Alloc(size, nil)
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, int64(offset), int64(fileSize)), r.Bytes[:fileSize]); err != nil {
		return nil, err
	}
	return r, nil
}

// MapShared fails.
func MapShared(int, uint64, uint64, bool) (*Region, error) { return nil, errors.ErrUnsupported }

// Sync fails.
func Sync([]byte) error { return errors.ErrUnsupported }

func mapZeros(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
