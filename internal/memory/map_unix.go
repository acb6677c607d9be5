//go:build unix

package memory

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	canMap    = true
	hugePage  = 2 << 20
	readWrite = unix.PROT_READ | unix.PROT_WRITE
)

// intoPage returns how far past the start of its page an offset or an address lies.
// A mapping has to start with the page.
func intoPage[T uint64 | uintptr](offset T) T { return offset % T(os.Getpagesize()) }

// MapFile returns a region of size bytes that starts with a copy-on-write view
// of length bytes of the file, from offset on. The rest is zero, as far as it lies
// past the file's end or past the last page of those bytes. It reserves no memory,
// since only the pages that are written to need any, so the file may be larger than memory.
func MapFile(file *os.File, offset, length, size uint64) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	skip := intoPage(offset)
	return withinBudget(func() ([]byte, error) {
		b, err := mapAnonymous(int(skip+size), noReserve)
		if err != nil {
			return nil, err
		}
		const flags = unix.MAP_PRIVATE | unix.MAP_FIXED | noReserve
		if _, err := unix.MmapPtr(int(file.Fd()), int64(offset-skip), unsafe.Pointer(&b[0]), uintptr(skip+length), readWrite, flags); err != nil {
			unmap(b)
			return nil, &os.PathError{Op: "mmap", Path: file.Name(), Err: err}
		}
		return b[skip:], nil
	})
}

// MapShared returns a region that is size bytes of a file, from offset on.
func MapShared(fd int, offset, size uint64, writable bool) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	skip, access := intoPage(offset), unix.PROT_READ
	if writable {
		access = readWrite
	}
	return withinBudget(func() ([]byte, error) {
		p, err := unix.MmapPtr(fd, int64(offset-skip), nil, uintptr(skip+size), access, unix.MAP_SHARED)
		if err != nil {
			return nil, err
		}
		return unsafe.Slice((*byte)(unsafe.Add(p, skip)), size), nil
	})
}

// fromPageStart extends mapped bytes back to the start of their first page.
func fromPageStart(b []byte) []byte {
	skip := int(intoPage(uintptr(unsafe.Pointer(&b[0]))))
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&b[0]), -skip)), skip+len(b))
}

// Sync waits until the bytes of a shared region are on the disk.
func Sync(b []byte) error { return unix.Msync(fromPageStart(b), unix.MS_SYNC) }

// mapZeros maps size bytes, in huge pages as far as they fill them: the tail
// stays in small pages, so that no more is resident than was asked for. It leaves
// out MAP_NORESERVE, so that the system refuses now what it could not supply later.
func mapZeros(size int) ([]byte, error) {
	if size < hugePage {
		return mapAnonymous(size, 0)
	}
	pages := size + -size&(os.Getpagesize()-1)
	b, err := mapAnonymous(pages+hugePage, 0)
	if err != nil {
		return nil, err
	}
	skip := int(-uintptr(unsafe.Pointer(&b[0])) & (hugePage - 1))
	unmap(b[:skip])
	unmap(b[skip+pages:])
	b = b[skip : skip+size : skip+size]
	adviseHugePages(b[:size&^(hugePage-1)])
	return b, nil
}

func mapAnonymous(size, flags int) ([]byte, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), readWrite, unix.MAP_PRIVATE|unix.MAP_ANON|flags)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

func unmap(b []byte) {
	if len(b) > 0 {
		b = fromPageStart(b)
		_ = unix.MunmapPtr(unsafe.Pointer(&b[0]), uintptr(len(b))) // a failure only leaves the pages mapped
	}
}
