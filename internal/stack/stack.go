// Package stack tells whether memory lies on the calling goroutine's stack.
//
// A batch's keys and answers may: the Many methods do not make them escape. Such
// memory must not be shown to other goroutines, since Go moves a stack whenever
// it needs to and tells only its owner.
package stack

import "unsafe"

// MayHold reports whether s may lie on the stack. It is exact on x86-64 and arm64.
// Elsewhere, and without assembly, it is true of every slice that has memory.
func MayHold[T any](s []T) bool {
	first := unsafe.Pointer(unsafe.SliceData(s))
	return first != nil && holds(first)
}
