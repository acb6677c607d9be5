package main

// #include <string.h>
import "C"

import (
	"math"
	"unsafe"
)

// Arguments are checked before use, never left to fault: a host's own SIGSEGV
// handler can make a nil dereference fatal in spite of recover.

func pointer(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

// array views the caller's n values of type T.
func array[T any, Address ~uintptr](address Address, n size, name string) []T {
	if n == 0 {
		return nil
	}
	var value T
	start := uintptr(address)
	if !isArray(start, n, unsafe.Sizeof(value), unsafe.Alignof(value)) {
		refuseArray(start, unsafe.Alignof(value), n, name)
	}
	return unsafe.Slice((*T)(pointer(start)), n)
}

// isArray reports whether n values of this width and alignment could lie at start.
func isArray(start uintptr, n size, width, alignment uintptr) bool {
	return start >= firstPage && start%alignment == 0 && uintptr(n) <= min(maxBytes, ^start)/width
}

const (
	// firstPage ends the addresses that are NULL, or NULL plus a field's offset.
	firstPage = 4096
	// maxBytes is more than any process can address, so a length past it is a
	// mistake, such as a negative number.
	maxBytes = min(1<<56, math.MaxInt)
)

func refuseArray(start, alignment uintptr, n size, name string) {
	switch {
	case start < firstPage:
		refuse("%s is NULL", name)
	case start%alignment != 0:
		refuse("%s is not aligned to %d bytes", name, alignment)
	}
	refuse("%s has the impossible length %d", name, n)
}

func one[T any, Address ~uintptr](address Address, name string) *T {
	return &array[T](address, 1, name)[0]
}

func (n size) int(name string) int {
	if n > math.MaxInt {
		refuse("%s has the impossible value %d", name, n)
	}
	return int(n)
}

func (s cString) read(name string) string {
	return C.GoString(one[C.char](s, name))
}
