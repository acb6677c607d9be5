//go:build !purego

package prefetch

import "unsafe"

//go:noescape
func lines(base unsafe.Pointer, offsets []uint64)
