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

// Extend gives the file size bytes at offset, which start with header and are
// otherwise left as they are, and makes that durable. It allocates them all, so
// that no later write through a mapping can find the disk full. Processes may race
// to do the same.
func (f File) Extend(offset, size uint64, header []byte) error {
	// An allocation that fails part of the way keeps what it got, so look first.
	var disk unix.Statfs_t
	if has, _ := f.Size(); has < offset+size && unix.Fstatfs(int(f), &disk) == nil &&
		disk.Blocks > 0 && disk.Bfree*uint64(disk.Bsize) < offset+size-max(has, offset) {
		return unix.ENOSPC
	}
	if err := retrying(func() error { return unix.Fallocate(int(f), 0, int64(offset), int64(size)) }); err != nil {
		return err
	}
	if n, err := unix.Pwrite(int(f), header, int64(offset)); err != nil {
		return err
	} else if n < len(header) {
		return io.ErrShortWrite
	}
	return retrying(func() error { return unix.Fsync(int(f)) })
}

// Close closes the descriptor. Mappings of the file stay valid.
func (f File) Close() { _ = unix.Close(int(f)) } // every write has been synced, or went through a mapping
