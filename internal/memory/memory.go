// Package memory provides the zeroed, 64-byte-aligned regions that filters
// live in. Large regions are mapped outside the Go heap, where a refusal is an
// error and not the end of the process.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"syscall"
	"unsafe"
)

// Heap supplies small regions from outside the Go heap: zeroed, and aligned to
// 64 bytes. A nil Heap stands for Go's own.
type Heap interface {
	Alloc(size int) ([]byte, error)
	Free(region []byte)
}

// Source is where a region's memory is from, and so how it is given back.
type Source uint8

// The sources.
const (
	FromHeap Source = iota
	Mapped
	Borrowed // the caller's, which may be unaligned and is never written to
)

// Region is a piece of memory, valid until Release.
type Region struct {
	Bytes   []byte
	Source  Source
	heap    Heap
	cleanup runtime.Cleanup
}

// Alloc returns size zeroed bytes: from the heap if they are few, and otherwise
// in a mapping of their own.
func Alloc(size uint64, heap Heap) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	if canMap && size > heapLimit {
		return withinBudget(func() ([]byte, error) { return mapZeros(int(size)) })
	}
	if heap == nil {
		return &Region{Bytes: fromGoHeap(size)}, nil
	}
	b, err := heap.Alloc(int(size))
	if err != nil {
		return nil, err
	}
	if err := leaveSpare(len(b)); err != nil {
		heap.Free(b)
		return nil, err
	}
	return &Region{Bytes: b, heap: heap}, nil
}

// fromGoHeap first asks for no more than size, since Go's allocator aligns whole cache
// lines in practice, and room to spare could cost a larger size class.
func fromGoHeap(size uint64) []byte {
	for spare := uint64(0); ; spare = 7 {
		start := unsafe.Pointer(&make([]uint64, (size+7)/8+spare)[0])
		if skip := uint64(-uintptr(start) & 63); skip <= 8*spare {
			return unsafe.Slice((*byte)(unsafe.Add(start, skip)), size)
		}
	}
}

// Adopt takes charge of a region's memory in the child of a fork, where the
// Region itself has gone with the parent's Go runtime.
func Adopt(address, size uintptr, source Source, heap Heap) *Region {
	return &Region{Bytes: unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), Source: source, heap: heap}
}

// Borrow returns a region over the caller's memory.
func Borrow(b []byte) *Region { return &Region{Bytes: b, Source: Borrowed} }

// Release gives the memory back. A second call does nothing.
func (r *Region) Release() {
	switch {
	case r.Bytes == nil:
	case r.Source == Mapped:
		r.stopWatching()
		releaseMapping(r.Bytes)
	case r.Source == FromHeap && r.heap != nil:
		r.heap.Free(r.Bytes)
	}
	r.Bytes = nil
}

func addressable(size uint64) error {
	const slack = 4 << 20 // for alignment
	if size > math.MaxInt-slack {
		return fmt.Errorf("a %d-bit process cannot address that much: %w", 8*unsafe.Sizeof(0), syscall.ENOMEM)
	}
	return nil
}
