// Package blocked is the layout that keeps a key in one cache line: the high
// bits of a 64-bit hash choose a block of 512 bits, and its low 32 bits, modulo
// each size, choose a bit in each of the block's partitions.
package blocked

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Bits is the size of a block.
const Bits = 512

// Array probes a bit array. Its calls for one hash need no runtime.
type Array struct {
	words *uint64
	count int // of words
	*Tables
}

// Tables is all that follows from the partitions' sizes. It never changes, so
// arrays with the same sizes share one, whatever their number of blocks.
type Tables struct {
	parts []partition
	// The vector kernels' tables for single calls and for batches. Both are nil
	// where the portable code runs.
	single, batch *table
}

// A variant names the code that a vector kernel runs for a table. The kernels
// choose by it themselves, so that Go has a single call to make.
type variant uint8

type partition struct {
	inverse uint64 // ⌈2^64/size⌉
	size    uint64
	offset  uint64 // start·2^32 + size
	start   uint64
}

// NewTables prepares partitions whose sizes are coprime and fit in a block.
func NewTables(sizes []uint64) *Tables {
	t := &Tables{parts: make([]partition, len(sizes))}
	var start uint64
	for p, m := range sizes {
		t.parts[p] = partition{(1<<64-1)/m + 1, m, start<<32 + m, start}
		start += m
	}
	t.single, t.batch = vectorTables(t)
	return t
}

// HasSizes reports whether the partitions have these sizes, each as 8 little-endian bytes.
//
//direct:nosplit
func (t *Tables) HasSizes(sizes []byte) bool {
	if len(sizes) != 8*len(t.parts) {
		return false
	}
	var differences uint64
	for i, parts := 0, t.parts; i < len(parts); i++ {
		stored := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(sizes)), 8*i))
		differences |= binary.LittleEndian.Uint64(stored[:]) ^ parts[i].size
	}
	return differences == 0
}

// Over lays blocks over words.
func (t *Tables) Over(words bitarray.Words) Array { return Array{words.At(0), len(words), t} }

// Nth returns array i of those that lie end to end in words, with so many blocks each.
func (t *Tables) Nth(words bitarray.Words, i, blocks uint64) Array {
	return Array{words.At(8 * i * blocks), int(8 * blocks), t}
}

func (t *Tables) hasKernels() bool { return t.single != nil }

// Blocks returns the number of blocks.
func (a *Array) Blocks() uint64 { return uint64(a.count) / 8 }

// bit returns the bit of a hash's low 32 bits, counted from the start of the block. The product
// with the inverse is the fraction of low/size. Its top 32 bits, plus the 1 that the offset holds,
// are within 2 units above the truth, which times a size of at most 512 is far less than one.
func (p *partition) bit(low uint64) uint64 { return (low*p.inverse>>32*p.size + p.offset) >> 32 }

// Block returns the index of the hash's block.
func (a *Array) Block(hash uint64) uint64 {
	index, _ := bits.Mul64(hash, a.Blocks())
	return index
}

func (a *Array) block(hash uint64) bitarray.Words {
	return (*[8]uint64)(unsafe.Add(unsafe.Pointer(a.words), uintptr(64*a.Block(hash))))[:]
}

// Has is Contains for array i of those that lie end to end in words, with so many blocks each.
//
//direct:nosplit
func (t *Tables) Has(words bitarray.Words, i, blocks, hash uint64) bool {
	if t.hasKernels() {
		return containsVector(&Array{words.At(8 * i * blocks), int(8 * blocks), t}, hash)
	}
	index, _ := bits.Mul64(hash, blocks)
	block, low, all := bitarray.Words((*[8]uint64)(unsafe.Pointer(words.At(8 * (i*blocks + index))))[:]), uint64(uint32(hash)), uint64(1)
	for p, parts := 0, t.parts; p < len(parts); p++ {
		bit := parts[p].bit(low)
		all &= relaxed.Load(block.At(bit/64)) >> bitarray.Shift(bit)
	}
	return all == 1
}

// AddAtomic is Add for an array that has other writers. Atomic writes are slow,
// so it leaves out those that would change nothing.
//
//direct:nosplit
func (a *Array) AddAtomic(hash uint64) {
	var missing [8]uint64
	var words uint32
	block := a.block(hash)
	if a.hasKernels() {
		words = missingVector(a, hash, &missing)
	} else {
		for i, parts := 0, a.parts; i < len(parts); i++ {
			bit := parts[i].bit(uint64(uint32(hash)))
			absent := ^relaxed.Load(block.At(bit/64)) >> bitarray.Shift(bit) & 1
			missing[bit/64%8] |= absent << bitarray.Shift(bit)
			words |= uint32(absent) << (bit / 64)
		}
	}
	for ; words != 0; words &= words - 1 {
		i := bits.TrailingZeros32(words) & 7
		atomic.OrUint64(block.At(uint64(i)), missing[i])
	}
}

// Add sets the hash's bits.
//
//direct:nosplit
func (a *Array) Add(hash uint64) {
	if a.hasKernels() {
		addVector(a, hash)
		return
	}
	block, parts := a.block(hash), a.parts
	for i := range parts {
		bit := parts[i].bit(uint64(uint32(hash)))
		relaxed.Store(block.At(bit/64), *block.At(bit / 64)|1<<bitarray.Shift(bit))
	}
}

// Contains reports whether all the hash's bits are set.
//
//direct:nosplit
func (a *Array) Contains(hash uint64) bool {
	return a.Has((*[8]uint64)(unsafe.Pointer(a.words))[:], 0, a.Blocks(), hash)
}

// TestAndAdd is Contains, then Add.
//
//direct:nosplit
func (a *Array) TestAndAdd(hash uint64) bool {
	if a.hasKernels() {
		return testAndAddVector(a, hash)
	}
	block, parts, all := a.block(hash), a.parts, uint64(1)
	for i := range parts {
		bit := parts[i].bit(uint64(uint32(hash)))
		all &= *block.At(bit / 64) >> bitarray.Shift(bit)
		relaxed.Store(block.At(bit/64), *block.At(bit / 64)|1<<bitarray.Shift(bit))
	}
	return all == 1
}
