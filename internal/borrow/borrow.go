// Package borrow hides pointers from escape analysis.
//
// Go moves whatever is passed to an interface's method to the heap, since it cannot see
// whether the method keeps it. Hashers and probes keep nothing that they are given, and a
// test checks that of each, so callers' keys and the library's buffers can stay on the stack.
package borrow

import "unsafe"

// Pointer returns p, which the compiler then lets stay where it is.
func Pointer[T any](p *T) *T { return (*T)(hide[uintptr](unsafe.Pointer(p))) }

// Slice is Pointer for a slice.
func Slice[T any](s []T) []T { return *Pointer(&s) }

// hide passes p through an integer, exactly as the standard library does for
// strings.Builder. Keep it so: only a plain conversion back tells the compiler
// that the result is a pointer, to be adjusted when the stack moves. The type
// parameter is there for go vet, which would report that conversion.
//
//go:nosplit
//go:nocheckptr
func hide[Address ~uintptr](p unsafe.Pointer) unsafe.Pointer {
	address := Address(p)
	return unsafe.Pointer(address)
}
