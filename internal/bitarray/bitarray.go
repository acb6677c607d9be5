// Package bitarray works on an array in which bit i is bit i%8 of byte i/8, on
// machines of either byte order.
//
// Reads may run beside any write. A write allows other writers only if its name
// says Atomic.
package bitarray

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/endian"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Words is the array, in the machine's own words.
type Words []uint64

// Over views b, which must be a whole number of words. Only an aligned array can be
// written to.
func Over(b []byte) Words {
	words := struct { // unsafe.Slice could panic, and so needs the runtime
		first    *byte
		len, cap int
	}{unsafe.SliceData(b), len(b) / 8, len(b) / 8}
	return *(*Words)(unsafe.Pointer(&words))
}

// Bytes views the array as bytes. Access through the view is not atomic.
func (w Words) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w))), len(w)*8)
}

// Shift returns where bit i lies in its word.
func Shift(i uint64) uint64 {
	if endian.IsBig {
		i ^= 56
	}
	return i & 63
}

// At returns word i. It has no bounds check, since probes must need no runtime: the shape that
// gives them i also gave the array its length.
func (w Words) At(i uint64) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w)), uintptr(8*i)))
}

// Bit returns bit i, as 0 or 1.
func (w Words) Bit(i uint64) uint64 { return relaxed.Load(w.At(i/64)) >> Shift(i) & 1 }

// Set sets bit i.
func (w Words) Set(i uint64) { relaxed.Store(w.At(i/64), *w.At(i / 64)|1<<Shift(i)) }

// SetAtomic sets bit i atomically.
func (w Words) SetAtomic(i uint64) { atomic.OrUint64(w.At(i/64), 1<<Shift(i)) }

// Ordered returns word i with bit 64i+j of the array as its bit j.
func (w Words) Ordered(i uint64) uint64 {
	word := relaxed.Load(&w[i])
	if endian.IsBig {
		return bits.ReverseBytes64(word)
	}
	return word
}

// Read fills dst with the bytes that start at offset.
func (w Words) Read(dst []byte, offset uint64) {
	for ; len(dst) > 0 && offset%8 != 0; dst, offset = dst[1:], offset+1 {
		dst[0] = byte(w.Ordered(offset/8) >> (offset % 8 * 8))
	}
	i := offset / 8
	for ; len(dst) >= 8; dst, i = dst[8:], i+1 {
		binary.LittleEndian.PutUint64(dst, w.Ordered(i))
	}
	for j := range dst {
		dst[j] = byte(w.Ordered(i) >> (8 * j))
	}
}

// Count returns how many of the bits from start up to end are set.
func (w Words) Count(start, end uint64) uint64 {
	below := func(i uint64) uint64 {
		if i%64 == 0 {
			return 0
		}
		return uint64(bits.OnesCount64(w.Ordered(i/64) << (64 - i%64)))
	}
	// The first word is read once, so a writer cannot make the sum negative.
	if start/64 == end/64 {
		if start == end {
			return 0
		}
		return uint64(bits.OnesCount64(w.Ordered(start/64) >> (start % 64) << (64 - (end - start))))
	}
	total := uint64(bits.OnesCount64(w.Ordered(start/64)>>(start%64))) + below(end)
	whole := w[start/64+1 : end/64]
	for ; len(whole) >= 4; whole = whole[4:] {
		total += uint64(ones(&whole[0]) + ones(&whole[1]) + ones(&whole[2]) + ones(&whole[3]))
	}
	for i := range whole {
		total += uint64(ones(&whole[i]))
	}
	return total
}

func ones(word *uint64) int { return bits.OnesCount64(relaxed.Load(word)) }
