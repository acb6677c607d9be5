//go:build !(amd64 || arm64) || purego

package stack

import "unsafe"

// IsExact reports whether MayHold can tell the stack from other memory.
const IsExact = false

func holds(unsafe.Pointer) bool { return true }
