// Package memory provides the zeroed, 64-byte-aligned regions that filters
// live in. Large regions are mapped outside the Go heap, where a refusal is an
// error and not the end of the process.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// collectEvery is how many mapped bytes may go unreleased between two garbage
// collections. The collector cannot see mappings, so left alone it might never
// run the cleanups of forgotten regions.
const collectEvery = 1 << 30

var unreleased atomic.Int64

// Region is a piece of memory, valid until Release or until the Region itself
// is unreachable.
type Region struct {
	Bytes   []byte
	mapped  bool
	cleanup runtime.Cleanup
}

// Alloc returns size zeroed bytes. With offHeap, even a small region is mapped.
func Alloc(size uint64, offHeap bool) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	if !canMap || size <= heapLimit && !offHeap {
		words := make([]uint64, size/8+8)
		start := unsafe.Pointer(&words[0])
		return &Region{Bytes: unsafe.Slice((*byte)(unsafe.Add(start, -uintptr(start)&63)), size)}, nil
	}
	b, err := mapZeros(int(size))
	if err != nil {
		return nil, err
	}
	return Adopt(b), nil
}

// Adopt takes charge of a mapping that this package made, in this runtime or
// in one that a fork has left dead.
func Adopt(mapping []byte) *Region {
	r := &Region{Bytes: mapping, mapped: true}
	r.cleanup = runtime.AddCleanup(r, unmap, mapping)
	if unreleased.Add(int64(len(mapping))) > collectEvery {
		unreleased.Store(0)
		go runtime.GC()
	}
	return r
}

// Release gives the memory back. A second call does nothing.
func (r *Region) Release() {
	if r.mapped {
		r.cleanup.Stop()
		unmap(r.Bytes)
		if unreleased.Add(-int64(len(r.Bytes))) < 0 {
			unreleased.Store(0)
		}
	}
	r.Bytes, r.mapped = nil, false
}

func addressable(size uint64) error {
	const slack = 4 << 20 // for alignment
	if size > math.MaxInt-slack {
		return fmt.Errorf("a %d-bit process cannot address that much", 8*unsafe.Sizeof(0))
	}
	return nil
}
