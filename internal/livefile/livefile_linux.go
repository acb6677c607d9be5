package livefile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/ohbf/ohbf/internal/endian"
)

// Open opens a file to write if that is permitted, and otherwise to read.
func Open(path string, wantToWrite bool) (f File, writable bool, err error) {
	if wantToWrite {
		f, err = open(path, unix.O_RDWR)
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, unix.EROFS) {
			return f, true, err
		}
	}
	f, err = open(path, unix.O_RDONLY)
	return f, false, err
}

// Duplicate returns another descriptor for an open file.
func Duplicate(file *os.File) (File, error) {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	return File(fd), err
}

func open(path string, flags int) (File, error) {
	if endian.IsBig { // the control words are little-endian, and changed in place
		return -1, ErrUnsupported
	}
	var fd int
	err := retrying(func() (err error) {
		fd, err = unix.Open(path, flags|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_LARGEFILE, 0) // a pipe must not block
		return err
	})
	return File(fd), err
}

// retrying repeats a call that a signal cuts short, as Go's own signals may.
func retrying(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// Size returns the file's length.
func (f File) Size() (uint64, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(f), &stat); err != nil {
		return 0, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return 0, errors.New("not a regular file")
	}
	return uint64(stat.Size), nil
}

// ReadAt is io.ReaderAt's.
func (f File) ReadAt(dst []byte, offset int64) (n int, err error) {
	if err = retrying(func() (err error) {
		n, err = unix.Pread(int(f), dst, offset)
		return err
	}); err != nil {
		return 0, err
	}
	if n < len(dst) {
		return n, io.EOF
	}
	return n, nil
}

// Sync waits until the whole file is on the disk, whichever process wrote to it.
func (f File) Sync() error { return retrying(func() error { return unix.Fsync(int(f)) }) }

// Close closes the descriptor. Mappings of the file stay valid.
func (f File) Close() { _ = unix.Close(int(f)) } // every write has been synced, or went through a mapping
