package livefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// An allocation that fails part of the way keeps what it got, and only cutting the file
// gives that back. A cut must never take what another process has made meanwhile. So whoever
// extends a file holds a read lock on one byte of this range, far past the file's end, and
// whoever cuts it holds a write lock on all of them. Nobody waits for either, so a process
// that is stopped holds nobody up.
const lockStart, lockLength = 1 << 62, 1 << 61

// Extend gives the file size bytes at offset, which start with header and are
// otherwise left as they are, and makes that durable. It allocates them all, so
// that no later write through a mapping can find the disk full. Processes may race
// to do the same. If there is no room for them, it leaves no space taken.
func (f File) Extend(offset, size uint64, header []byte) error {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && limit.Cur < offset+size {
		return unix.EFBIG // the system would say so with SIGXFSZ, which kills a host in C
	}
	has, err := f.Size()
	if err == nil && has < offset+size {
		err = f.needRoom(offset + size - max(has, offset))
	}
	if err != nil {
		return err
	}
	if err = f.extend(offset, size, header); err == nil {
		return f.Sync()
	}
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		f.giveBack(offset, size, len(header))
	}
	return err
}

func (f File) extend(offset, size uint64, header []byte) error {
	// Forked processes share their locks, and may share a random seed. Each needs its own byte.
	own := lockStart + (rand.Int64()^time.Now().UnixNano())%lockLength
	if err := f.lock(unix.F_RDLCK, own, 1); errors.Is(err, unix.EAGAIN) {
		return fmt.Errorf("another process has locked the file, as one does when it finds the disk full: %w", err)
	}
	defer func() { _ = f.lock(unix.F_UNLCK, own, 1) }() // where there are no locks, nobody cuts
	if err := f.allocate(0, offset, size); err != nil {
		return err
	}
	n, err := unix.Pwrite(int(f), header, int64(offset))
	if err == nil && n < len(header) {
		return io.ErrShortWrite
	}
	return err
}

// giveBack cuts the file at offset, unless another process has extended it or is at work on
// that. Of several that fail together, the last one cuts.
func (f File) giveBack(offset, size uint64, headerSize int) {
	alone, err := open("/proc/self/fd/"+strconv.Itoa(int(f)), unix.O_RDWR) // with locks that no relative shares
	if err != nil {
		return
	}
	defer alone.Close()
	if alone.lock(unix.F_WRLCK, lockStart, lockLength) != nil {
		return
	}
	defer func() { _ = alone.lock(unix.F_UNLCK, lockStart, lockLength) }() // a child forked meanwhile would keep it
	header := make([]byte, headerSize)
	if _, err := f.ReadAt(header, int64(offset)); err != nil && !errors.Is(err, io.EOF) {
		return
	}
	if has, err := f.Size(); err == nil && has <= offset+size && bytes.Equal(header, make([]byte, headerSize)) {
		_ = retrying(func() error { return unix.Ftruncate(int(f), int64(min(has, offset))) }) // the first error is the one to report
	}
}

func (f File) lock(kind int16, start, length int64) error {
	return unix.FcntlFlock(uintptr(f), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: start, Len: length})
}

// needRoom fails if the disk says that it has less room than that for this user.
func (f File) needRoom(size uint64) error {
	var disk unix.Statfs_t
	if statfs(int(f), &disk) != nil || disk.Blocks == 0 { // the allocation will tell
		return nil
	}
	free := disk.Bavail * uint64(disk.Bsize)
	if unix.Geteuid() == 0 && uint32(disk.Type) == unix.EXT4_SUPER_MAGIC { // which reserves blocks for root
		free = disk.Bfree * uint64(disk.Bsize)
	}
	if free < size {
		return fmt.Errorf("the shared file needs %d more bytes, and its disk has %d: %w", size, free, unix.ENOSPC)
	}
	return nil
}

func (f File) allocate(mode uint32, offset, size uint64) error {
	err := retrying(func() error { return unix.Fallocate(int(f), mode, int64(offset), int64(size)) })
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return unsupported("shared files need a file system that can allocate space ahead (fallocate), and this one cannot")
	case errors.Is(err, unix.ENOSPC):
		return fmt.Errorf("the shared file's disk is full: %w", err)
	}
	return err
}
