package cells

import (
	"math/bits"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/endian"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Set is a set of a cell's values: bit v says whether it has v. It never has 0.
// Its values are consecutive, if 1 is taken to follow Max.
type Set uint16

// NonZero has every value but 0.
const NonZero Set = 1<<(Max+1) - 2

// Holds returns a word whose lowest bit says whether the set has the value of cell i.
func (s Set) Holds(a Array, i uint64) uint32 {
	word, shift := a.at(i)
	return uint32(s) >> (relaxed.Load(word) >> shift & Max)
}

// Matcher tests the 16 cells of a word against a set at once.
type Matcher struct {
	// A value is in the set if it is at or above an odd number of the set's edges.
	// Each of these is 16 less an edge in every byte, or 0 for no edge.
	edges [3]uint64
}

const eachByte = 0x0101010101010101

// Matcher returns the set's matcher.
func (s Set) Matcher() (m Matcher) {
	for i, edges := 0, uint16(s^s<<1); edges != 0; i, edges = i+1, edges&(edges-1) {
		m.edges[i] = uint64(Max+1-bits.TrailingZeros16(edges)) * eachByte
	}
	return m
}

// Marks returns a word with 1 in each cell that matches, and 0 in the others.
func (m *Matcher) Marks(word uint64) uint64 {
	even, odd := word&(Max*eachByte), word>>Bits&(Max*eachByte)
	even = (even + m.edges[0]) ^ (even + m.edges[1]) ^ (even + m.edges[2])
	odd = (odd + m.edges[0]) ^ (odd + m.edges[1]) ^ (odd + m.edges[2])
	return even>>Bits&eachByte | odd&(eachByte<<Bits)
}

// Keep returns the word with 0 in each cell that does not match.
func (m *Matcher) Keep(word uint64) uint64 { return word & (m.Marks(word) * Max) }

// Flatten sets bit i of dst to whether cell i matches. No one else may be using dst.
func (a Array) Flatten(dst bitarray.Words, m *Matcher) {
	for i := range min(len(dst), len(a)/Bits) {
		var flat uint64
		for j := range Bits {
			flat |= gather(m.Marks(bitarray.Words(a).Ordered(uint64(Bits*i+j)))) << (perWord * j)
		}
		if endian.IsBig {
			flat = bits.ReverseBytes64(flat)
		}
		dst[i] = flat
	}
}

// gather packs the marks of a word's cells into its lowest 16 bits.
func gather(marks uint64) uint64 {
	marks = (marks | marks>>3) & 0x0303030303030303
	marks = (marks | marks>>6) & 0x000f000f000f000f
	marks = (marks | marks>>12) & 0x000000ff000000ff
	return (marks | marks>>24) & 0xffff
}

// Equal reports whether two arrays agree, taking cells that do not match as 0.
func (a Array) Equal(m *Matcher, b Array, n *Matcher) bool {
	for i := range a {
		if m.Keep(relaxed.Load(&a[i])) != n.Keep(relaxed.Load(&b[i])) {
			return false
		}
	}
	return true
}
