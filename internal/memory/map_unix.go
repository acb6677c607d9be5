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

// MapFile returns a copy-on-write view of the first size bytes of a file. It reserves no memory,
// since only the pages that are written to need any, so the file may be larger than memory.
func MapFile(file *os.File, size uint64) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	return withinBudget(FromFile, func() ([]byte, error) {
		p, err := unix.MmapPtr(int(file.Fd()), 0, nil, uintptr(size), readWrite, unix.MAP_PRIVATE|noReserve)
		if err != nil {
			return nil, &os.PathError{Op: "mmap", Path: file.Name(), Err: err}
		}
		return unsafe.Slice((*byte)(p), size), nil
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
	return withinBudget(FromFile, func() ([]byte, error) {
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

// replaceWithZeros puts untouched pages in the place of a mapping, in one step.
func replaceWithZeros(b []byte) {
	b = fromPageStart(b)
	const flags = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_FIXED | noReserve
	_, _ = unix.MmapPtr(-1, 0, unsafe.Pointer(&b[0]), uintptr(len(b)), readWrite, flags) // a failure only leaves the old pages
}

func dropPages(zeros []byte) {
	skip := int(intoPage(-uintptr(unsafe.Pointer(&zeros[0]))))
	if pages := (len(zeros) - skip) &^ (os.Getpagesize() - 1); pages > 0 {
		_ = unix.Madvise(zeros[skip:][:pages], unix.MADV_DONTNEED) // only advice
	}
}

func unmap(b []byte) {
	if len(b) > 0 {
		b = fromPageStart(b)
		_ = unix.MunmapPtr(unsafe.Pointer(&b[0]), uintptr(len(b))) // a failure only leaves the pages mapped
	}
}
