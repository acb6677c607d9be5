package blocked

import (
	"math/bits"

	"github.com/ohbf/ohbf/internal/bitarray"
)

// SumOfProducts sums, over blocks, the product of the number of set bits in each partition.
// Assembly cannot be preempted, so give it a few kilobytes at a time.
func (t *Tables) SumOfProducts(blocks bitarray.Words) float64 { return t.sumOfProducts(blocks) }

func (t *Tables) sumOfProductsPortable(blocks bitarray.Words) (sum float64) {
	for ; len(blocks) >= 8; blocks = blocks[8:] {
		var word [8]uint64
		var before [9]int // set bits before each word
		for i := range word {
			word[i] = blocks.Ordered(uint64(i))
			before[i+1] = before[i] + bits.OnesCount64(word[i])
		}
		product, counted := 1.0, 0
		for i := range t.parts {
			last := t.parts[i].last() % Bits
			through := before[last/64] + bits.OnesCount64(word[last/64]<<(^last%64))
			product *= float64(through - counted)
			counted = through
		}
		sum += product
	}
	return sum
}

func (p *partition) last() uint64 { return p.start + p.size - 1 }
