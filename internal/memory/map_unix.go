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

// MapFile returns a region of size bytes that starts with a copy-on-write view
// of the first fileSize bytes of file. The rest is zero.
func MapFile(file *os.File, fileSize, size uint64) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	return withinBudget(func() ([]byte, error) {
		b, err := mapAnonymous(int(size))
		if err != nil {
			return nil, err
		}
		const flags = unix.MAP_PRIVATE | unix.MAP_FIXED
		if _, err := unix.MmapPtr(int(file.Fd()), 0, unsafe.Pointer(&b[0]), uintptr(fileSize), readWrite, flags); err != nil {
			unmap(b)
			return nil, &os.PathError{Op: "mmap", Path: file.Name(), Err: err}
		}
		return b, nil
	})
}

// mapZeros maps size bytes, in huge pages as far as they fill them: the tail
// stays in small pages, so that no more is resident than was asked for.
func mapZeros(size int) ([]byte, error) {
	if size < hugePage {
		return mapAnonymous(size)
	}
	pages := size + -size&(os.Getpagesize()-1)
	b, err := mapAnonymous(pages + hugePage)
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

// mapAnonymous leaves out MAP_NORESERVE, so that the system refuses now what it
// could not supply later.
func mapAnonymous(size int) ([]byte, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), readWrite, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

func unmap(b []byte) {
	if len(b) > 0 {
		_ = unix.MunmapPtr(unsafe.Pointer(&b[0]), uintptr(len(b))) // a failure only leaves the pages mapped
	}
}
