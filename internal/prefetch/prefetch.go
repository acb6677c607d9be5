// Package prefetch lets portable code start fetching memory that it will soon
// need. The x86-64 kernels have their own instructions for that.
package prefetch

import "unsafe"

// Lines starts fetching the cache line at each byte offset from base. The
// offsets must lie inside the 8-byte-aligned array that starts there.
func Lines(base unsafe.Pointer, offsets []uint64) { lines(base, offsets) }
