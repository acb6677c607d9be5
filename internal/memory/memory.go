// Package memory provides the zeroed, 64-byte-aligned regions that filters
// live in. Large regions are mapped outside the Go heap, where a refusal is an
// error and not the end of the process.
package memory

import (
	"fmt"
	"math"
	"syscall"
	"unsafe"
)

// Heap supplies small regions from outside the Go heap: zeroed, and aligned to
// 64 bytes. A nil *Heap stands for Go's own.
type Heap interface {
	Alloc(size int) ([]byte, error)
	Free(region []byte)
}

// Source is where a region's memory is from, and so how it is given back.
type Source uint8

// The sources.
const (
	FromHeap Source = iota
	Mapped          // zeros of its own
	FromFile        // a mapping of a file
)

// Region is a piece of memory, valid until Release.
type Region struct {
	Bytes  []byte
	Source Source
	heap   *Heap
	watch  *watch // nil unless the garbage collector unmaps it
}

// Alloc returns size zeroed bytes: from the heap if they are few, and otherwise
// in a mapping of their own.
func Alloc(size uint64, heap *Heap) (*Region, error) {
	if err := addressable(size); err != nil {
		return nil, err
	}
	if canMap && size > heapLimit {
		return withinBudget(Mapped, func() ([]byte, error) { return mapZeros(int(size)) })
	}
	if heap == nil {
		return &Region{Bytes: fromGoHeap(size)}, nil
	}
	b, err := (*heap).Alloc(int(size))
	if err != nil {
		return nil, err
	}
	if err := leaveSpare(len(b)); err != nil {
		(*heap).Free(b)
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

// Inherit takes charge of a region's memory in the child of a fork. The old Region belongs to the
// parent's Go runtime, and may be nil.
func (r *Region) Inherit(heap *Heap) *Region {
	if r == nil {
		return nil
	}
	return &Region{Bytes: r.Bytes, Source: r.Source, heap: heap}
}

// CountInherited counts a region that a fork has left in this process, towards the limit on mappings.
func (r *Region) CountInherited() {
	if r != nil && r.Source != FromHeap {
		mappedNow.Add(1)
	}
}

// Release gives the memory back. Call it once, on a region that may be nil. If the region is
// watched or on Go's heap, a call that is still using it meets no fault, though it may read zeros.
func (r *Region) Release() {
	switch {
	case r == nil:
	case r.watch != nil:
		r.watch.retire()
	case r.Source != FromHeap:
		releaseMapping(r.Bytes)
	case r.heap != nil:
		(*r.heap).Free(r.Bytes)
	}
}

// GiveBack lets the system have the pages of a part of the region that is all zeros, until they
// are written to again.
func (r *Region) GiveBack(zeros []byte) {
	if r != nil && r.Source == Mapped {
		dropPages(zeros)
	}
}

func addressable(size uint64) error {
	const slack = 4 << 20 // for alignment
	if size > math.MaxInt-slack {
		return fmt.Errorf("a %d-bit process cannot address that much: %w", 8*unsafe.Sizeof(0), syscall.ENOMEM)
	}
	return nil
}
