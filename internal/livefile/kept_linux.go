package livefile

import (
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"golang.org/x/sys/unix"
)

var errClosed = errors.New("the shared file's descriptor has been closed; attach to the file again")

// Keep marks an open file by moving its offset, which its duplicates share. If that
// fails, the file is still the caller's to close.
func Keep(f File) (Kept, error) {
	// The children of one fork can share a random seed. Every file system can seek this far.
	mark := (rand.Int64()^time.Now().UnixNano())&(1<<30-1) | 1<<30
	if _, err := unix.Seek(int(f), mark, io.SeekStart); err != nil {
		return Kept{}, err
	}
	return identify(f)
}

func identify(f File) (Kept, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(f), &stat); err != nil {
		return Kept{}, err
	}
	offset, err := unix.Seek(int(f), 0, io.SeekCurrent)
	return Kept{uint64(stat.Dev), stat.Ino, f, int32(offset)}, err //nolint:unconvert // Dev is narrower on some CPUs
}

// File returns the descriptor, if it is still the one that was kept.
func (k Kept) File() (File, error) {
	if now, err := identify(k.file); err != nil || now != k {
		return -1, errClosed
	}
	return k.file, nil
}

// Close closes the descriptor, if it is still the one that was kept.
func (k Kept) Close() {
	if f, err := k.File(); err == nil {
		f.Close()
	}
}
