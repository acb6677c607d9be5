//go:build unix || windows

package testkit

import (
	"os"
	"testing"
	"unsafe"
)

// Guarded returns a copy of values that ends where an unreadable page begins,
// so that any access past its end is a crash.
func Guarded[T any](t testing.TB, values []T) []T { return guarded(t, values, true) }

// GuardedStart is Guarded for accesses before the start.
func GuardedStart[T any](t testing.TB, values []T) []T { return guarded(t, values, false) }

func guarded[T any](t testing.TB, values []T, atEnd bool) []T {
	var value T
	page, size := os.Getpagesize(), len(values)*int(unsafe.Sizeof(value))
	inner := (size/page + 1) * page
	memory := betweenGuards(t, page, inner)
	start := page
	if atEnd {
		start += inner - size
	}
	copied := unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), len(values))
	copy(copied, values)
	return copied
}
