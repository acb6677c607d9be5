package blocked

import (
	"math/bits"

	"github.com/ohbf/ohbf/internal/bitarray"
)

// HasStrayBits reports whether any of these blocks has a bit set after its last
// partition.
func (a *Array) HasStrayBits(blocks bitarray.Words) bool {
	last := a.parts[len(a.parts)-1]
	for used := last.start + last.size; used < Bits; used = used&^63 + 64 {
		var all uint64
		for i := used / 64; i < uint64(len(blocks)); i += 8 {
			all |= blocks.Ordered(i)
		}
		if all>>(used%64) != 0 {
			return true
		}
	}
	return false
}

// CurrentRate returns the chance that a random hash finds all its bits set: the
// mean, over the blocks, of the product of their partitions' fill.
func (a *Array) CurrentRate() float64 {
	const run = 8 << 10 // words; assembly cannot be preempted
	var rate float64
	for rest := a.words; len(rest) > 0; rest = rest[min(len(rest), run):] {
		rate += a.sumOfProducts(rest[:min(len(rest), run)])
	}
	for _, p := range a.parts {
		rate /= float64(p.size)
	}
	return min(1, rate/float64(a.Blocks()))
}

// sumOfProductsPortable sums, over blocks, the product of the number of set bits
// in each partition.
func (a *Array) sumOfProductsPortable(blocks bitarray.Words) (sum float64) {
	for ; len(blocks) >= 8; blocks = blocks[8:] {
		var word [8]uint64
		var before [9]int // set bits before each word
		for i := range word {
			word[i] = blocks.Ordered(uint64(i))
			before[i+1] = before[i] + bits.OnesCount64(word[i])
		}
		product, counted := 1.0, 0
		for i := range a.parts {
			last := a.parts[i].last() % Bits
			through := before[last/64] + bits.OnesCount64(word[last/64]<<(^last%64))
			product *= float64(through - counted)
			counted = through
		}
		sum += product
	}
	return sum
}

func (p *partition) last() uint64 { return p.start + p.size - 1 }
