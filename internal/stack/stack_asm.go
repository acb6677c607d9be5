//go:build (amd64 || arm64) && !purego

package stack

import "unsafe"

// IsExact reports whether MayHold can tell the stack from other memory.
const IsExact = true

// holds reads the stack's bounds from the first two words of the runtime's record
// of the goroutine, where cgo too relies on finding them.
//
//go:noescape
func holds(p unsafe.Pointer) bool
