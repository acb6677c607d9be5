//go:build unix

package testkit

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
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
	memory, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	require.NoError(t, unix.Mprotect(memory[page:page+inner], unix.PROT_READ|unix.PROT_WRITE))
	start := page
	if atEnd {
		start += inner - size
	}
	copied := unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), len(values))
	copy(copied, values)
	return copied
}
