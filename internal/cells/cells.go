// Package cells works on an array of 4-bit cells, in which cell i is the low half
// of byte i/2 if i is even, and the high half if it is odd.
//
// Reads may run beside any write. A write allows other writers only if its name
// says Atomic.
package cells

import (
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/prefetch"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Bits is the width of a cell, and Max its greatest value.
const (
	Bits    = 4
	Max     = 1<<Bits - 1
	perWord = 64 / Bits
)

// Array is the cells, in the machine's own words.
type Array bitarray.Words

// at returns cell i's word, and where the cell lies in it.
func (a Array) at(i uint64) (word *uint64, shift uint64) {
	return bitarray.Words(a).At(i / perWord), bitarray.Shift(Bits * i)
}

// Prefetch starts fetching the cells.
func (a Array) Prefetch(cells []uint64) {
	var offsets [32]uint64
	for len(cells) > 0 {
		n := min(len(cells), len(offsets))
		for j, i := range cells[:n] {
			offsets[j] = i / 2
		}
		prefetch.Lines(unsafe.Pointer(&a[0]), offsets[:n])
		cells = cells[n:]
	}
}

// AllIn reports whether each of the cells holds a value of the set.
//
//direct:nosplit
func (a Array) AllIn(cells []uint64, set Set) bool {
	all := uint32(1)
	for _, i := range cells {
		all &= set.Holds(a, i)
	}
	return all == 1
}

// A count that reaches Max no longer knows its value, and so stays there for ever.

// raised and lowered return a word in which one count has gone up or down.
func raised(word, shift uint64) uint64 {
	const movable = 1<<Max - 1 // the values from 0 to 14
	return word + uint64(movable)>>(word>>shift&Max)&1<<shift
}

func lowered(word, shift uint64) uint64 {
	const movable = 1<<Max - 2 // the values from 1 to 14
	return word - uint64(movable)>>(word>>shift&Max)&1<<shift
}

// Increment counts up in each of the cells.
//
//direct:nosplit
func (a Array) Increment(cells []uint64) {
	for _, i := range cells {
		word, shift := a.at(i)
		relaxed.Store(word, raised(*word, shift))
	}
}

// Decrement counts down in each of the cells, but not below 0.
//
//direct:nosplit
func (a Array) Decrement(cells []uint64) {
	for _, i := range cells {
		word, shift := a.at(i)
		relaxed.Store(word, lowered(*word, shift))
	}
}

// Fill puts a value in each of the cells.
//
//direct:nosplit
func (a Array) Fill(cells []uint64, value uint64) {
	for _, i := range cells {
		word, shift := a.at(i)
		relaxed.Store(word, replaced(*word, shift, value))
	}
}

func replaced(word, shift, value uint64) uint64 { return word&^(Max<<shift) | value<<shift }

// IncrementAtomic is Increment for an array that has other writers.
//
//direct:nosplit
func (a Array) IncrementAtomic(cells []uint64) {
	for _, i := range cells {
		word, shift := a.at(i)
		Update(word, func(old uint64) uint64 { return raised(old, shift) })
	}
}

// DecrementAtomic is Decrement for an array that has other writers.
//
//direct:nosplit
func (a Array) DecrementAtomic(cells []uint64) {
	for _, i := range cells {
		word, shift := a.at(i)
		Update(word, func(old uint64) uint64 { return lowered(old, shift) })
	}
}

// FillAtomic is Fill for one cell of an array that has other writers. Read the value between Peek
// and this, so that it is never older than what it replaces. It reports whether the word was still old.
//
//direct:nosplit
func (a Array) FillAtomic(i, old, value uint64) (done bool) {
	word, shift := a.at(i)
	changed := replaced(old, shift, value)
	return changed == old || atomic.CompareAndSwapUint64(word, old, changed)
}

// Peek returns the word that holds cell i.
func (a Array) Peek(i uint64) uint64 {
	word, _ := a.at(i)
	return atomic.LoadUint64(word)
}

// Update changes a word atomically. It leaves out a write that would change nothing.
func Update(word *uint64, change func(old uint64) uint64) {
	for {
		old := atomic.LoadUint64(word)
		if changed := change(old); changed == old || atomic.CompareAndSwapUint64(word, old, changed) {
			return
		}
	}
}
