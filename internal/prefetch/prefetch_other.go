//go:build !arm64 || purego

package prefetch

import (
	"sync/atomic"
	"unsafe"
)

// lines makes do with loads that nothing waits on, since Go has no prefetch.
// They are atomic so that the compiler keeps them.
func lines(base unsafe.Pointer, offsets []uint64) {
	for _, offset := range offsets {
		atomic.LoadUint64((*uint64)(unsafe.Add(base, offset&^7)))
	}
}
