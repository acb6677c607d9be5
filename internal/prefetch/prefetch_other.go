//go:build !(amd64 || arm64) || purego

package prefetch

import (
	"sync/atomic"
	"unsafe"
)

// lines makes do with loads that nothing waits on, since Go has no prefetch.
// They are atomic so that the compiler keeps them.
func lines(base unsafe.Pointer, offsets []uint64) {
	for _, offset := range offsets {
		atomic.LoadUint32((*uint32)(unsafe.Pointer((uintptr(base) + uintptr(offset)) &^ 3)))
	}
}
