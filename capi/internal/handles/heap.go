package handles

// #include <stdlib.h>
//
// /* Only Go's heap points to a later stage, and LeakSanitizer cannot see there. */
// static void *allocate(size_t size) {
//   void *block = calloc(1, size);
// #ifdef __ELF__
//   extern void __lsan_ignore_object(const void *) __attribute__((weak));
//   if (block && __lsan_ignore_object) __lsan_ignore_object(block);
// #endif
//   return block;
// }
import "C"

import (
	"syscall"
	"unsafe"
)

// cHeap is where small filters live. Go's heap does not outlive a fork, and a
// mapping for each would use up the process's mappings.
//
// It aligns a region within a larger block, and notes in the byte before the
// region how far in it lies. aligned_alloc would fragment glibc's heap.
type cHeap struct{}

func (cHeap) Alloc(size int) ([]byte, error) {
	block := C.allocate(C.size_t(size + 64))
	if block == nil {
		return nil, syscall.ENOMEM
	}
	skip := 64 - uintptr(block)%64
	*(*byte)(unsafe.Add(block, skip-1)) = byte(skip)
	return unsafe.Slice((*byte)(unsafe.Add(block, skip)), size), nil
}

func (cHeap) Free(region []byte) {
	start := unsafe.Pointer(&region[0])
	C.free(unsafe.Add(start, -int(*(*byte)(unsafe.Add(start, -1)))))
}
