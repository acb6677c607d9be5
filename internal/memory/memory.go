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

// Allocator supplies zeroed, 64-byte-aligned memory from outside the Go heap.
type Allocator interface {
	Alloc(size int) ([]byte, error)
	Free(region []byte)
}

// Small, if set at start-up, supplies the regions that are not mapped.
var Small Allocator

// Region is a piece of memory, valid until Release or until the Region itself
// is unreachable.
type Region struct {
	Bytes   []byte
	Mapped  bool
	free    func([]byte) // nil on the Go heap
	cleanup runtime.Cleanup
}

// Alloc returns size zeroed bytes.
func Alloc(size uint64) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	if canMap && size > heapLimit {
		return withinBudget(func() ([]byte, error) { return mapZeros(int(size)) })
	}
	if Small == nil {
		words := make([]uint64, size/8+8)
		start := unsafe.Pointer(&words[0])
		return &Region{Bytes: unsafe.Slice((*byte)(unsafe.Add(start, -uintptr(start)&63)), size)}, nil
	}
	b, err := Small.Alloc(int(size))
	if err != nil {
		return nil, err
	}
	return Adopt(b, false), nil
}

// Adopt takes charge of memory that this package mapped or had from Small, in
// this runtime or in one that a fork has left dead.
func Adopt(b []byte, mapped bool) *Region {
	r := &Region{Bytes: b, Mapped: mapped, free: releaseMapping}
	if !mapped {
		r.free = Small.Free
	}
	r.cleanup = runtime.AddCleanup(r, r.free, b)
	if unreleased.Add(int64(len(b))) > collectEvery {
		unreleased.Store(0)
		go runtime.GC()
	}
	return r
}

// Release gives the memory back. A second call does nothing.
func (r *Region) Release() {
	if r.free != nil {
		r.cleanup.Stop()
		r.free(r.Bytes)
		if unreleased.Add(-int64(len(r.Bytes))) < 0 {
			unreleased.Store(0)
		}
	}
	r.Bytes, r.free = nil, nil
}

func addressable(size uint64) error {
	const slack = 4 << 20 // for alignment
	if size > math.MaxInt-slack {
		return fmt.Errorf("a %d-bit process cannot address that much", 8*unsafe.Sizeof(0))
	}
	return nil
}
