// Package prefetch lets Go code start fetching memory that it will soon need.
package prefetch

import "unsafe"

// Lines starts fetching the cache line at each byte offset from base. The
// offsets must lie inside the array that starts there.
func Lines(base unsafe.Pointer, offsets []uint64) { lines(base, offsets) }
