package shape

import (
	"math"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
)

// Limits of the blocked layout.
const (
	BlockBits       = 512
	maxBlocks       = 1 << 32
	maxBlocksPerKey = 5
)

// Blocks receive unequal numbers of keys, which costs more memory the lower the rate. So below
// some rate a key gets several blocks, each of which need only reach a rate of eachBlockFrom.
const (
	oneBlockFrom  = 1e-6
	eachBlockFrom = 1e-4
)

// BlockSizes[k-1] is the k pairwise coprime sizes with the greatest product
// among those that fit in a block.
var BlockSizes = [][]uint64{
	{512},
	{255, 257},
	{169, 171, 172},
	{125, 127, 129, 131},
	{97, 101, 103, 105, 106},
	{77, 81, 83, 85, 89, 97},
	{67, 69, 71, 73, 76, 77, 79},
	{53, 59, 61, 63, 65, 67, 71, 73},
	{47, 49, 53, 55, 57, 59, 61, 64, 67},
	{41, 43, 47, 49, 51, 52, 53, 55, 59, 61},
	{31, 37, 41, 43, 46, 47, 49, 51, 53, 55, 59},
	{25, 29, 31, 37, 41, 43, 46, 47, 49, 51, 53, 59},
	{23, 25, 29, 31, 34, 37, 39, 41, 43, 47, 49, 53, 61},
	{19, 23, 25, 26, 27, 29, 31, 37, 41, 43, 47, 49, 53, 61},
}

// blocked keeps each key in one cache line, or in a few.
type blocked struct{}

func (blocked) name() string              { return "blocked" }
func (blocked) defaultHash() hashing.Hash { return hashing.XXH3 }
func (blocked) span(uint64) uint64        { return BlockBits }
func (blocked) digestSize([]uint64) int   { return 8 }

func (blocked) check(s Shape) error {
	switch {
	case s.Sum > BlockBits:
		return errs.Invalid("the sizes add up to %d bits; a block has %d", s.Sum, BlockBits)
	case s.Blocks < 1 || s.Blocks > maxBlocks:
		return errs.Invalid("blocks is %d; the blocked layout has from 1 to 2^32", s.Blocks)
	case s.BlocksPerKey < 1 || s.BlocksPerKey > maxBlocksPerKey || s.Blocks%s.BlocksPerKey != 0 || s.PositionsPerKey() > MaxK:
		return errs.Invalid("a key cannot have %d of %d blocks, with %d partitions each", s.BlocksPerKey, s.Blocks, len(s.Sizes))
	}
	return nil
}

func (blocked) rate(s Shape, n uint64) float64 {
	return power(arrayRate(s.Sizes, s.Blocks/s.BlocksPerKey, n), s.BlocksPerKey)
}

func power(x float64, exponent uint64) float64 {
	result := x
	for range exponent - 1 {
		result *= x
	}
	return result
}

// arrayRate is one array's false-positive rate after n keys: Eq. 6 averaged over a Poisson
// number of keys in a block, plus the chance that a key in the block has the
// same 32 bits of hash.
func arrayRate(sizes []uint64, blocks, n uint64) float64 {
	mean := float64(n) / float64(blocks)
	if mean == 0 {
		return 0
	}
	if mean > 50*BlockBits { // every bit is set, to within rounding
		return 1
	}
	spread := 10*math.Sqrt(mean) + 40
	first := math.Floor(max(0, mean-spread))
	logFactorial, _ := math.Lgamma(first + 1)
	weight := math.Exp(first*math.Log(mean) - mean - logFactorial)

	var set, step [MaxK]float64 // a bit's chance of being set, and 1/m
	for p, m := range sizes {
		step[p] = 1 / float64(m)
		set[p] = -math.Expm1(first * math.Log1p(-step[p]))
	}
	var sum, weights float64
	for keys := first; keys < mean+spread; keys++ {
		term := weight
		for p := range sizes {
			term *= set[p]
			set[p] += (1 - set[p]) * step[p]
		}
		sum += term
		weights += weight
		weight *= mean / (keys + 1)
	}
	return min(1, sum/weights+mean/(1<<32))
}

// arrays returns the number of blocks that a key gets.
func (n need) arrays() uint64 {
	if n.rate >= n.oneBlockFrom {
		return 1
	}
	for i, reach := range []float64{1e-8, 1e-12, 1e-16} { // the powers of eachBlockFrom
		if n.rate >= reach {
			return uint64(i) + 2
		}
	}
	return maxBlocksPerKey
}

// choose takes the fewest blocks that meet the need, with the smaller k on a tie.
func (blocked) choose(n need) (Shape, error) {
	arrays := n.arrays()
	meets := func(sizes []uint64, blocks uint64) bool {
		return power(arrayRate(sizes, blocks, n.keys), arrays) <= n.rate
	}
	var sizes []uint64
	blocks := min(n.keys, maxBlocks/arrays) // of one array; one key a block is below oneBlockFrom
	try := func(candidate []uint64) {
		most := blocks
		if sizes != nil && len(candidate) >= len(sizes) {
			most--
		}
		if most == 0 || len(candidate)*int(arrays) > MaxK || !meets(candidate, most) {
			return
		}
		for tooFew := uint64(0); most-tooFew > 1; {
			if middle := tooFew + (most-tooFew)/2; meets(candidate, middle) {
				most = middle
			} else {
				tooFew = middle
			}
		}
		sizes, blocks = candidate, most
	}
	// A good first guess lets one evaluation dismiss most of the others.
	try(BlockSizes[min(int(-0.8*math.Log2(n.rate))/int(arrays), len(BlockSizes)-2)])
	for _, candidate := range BlockSizes {
		try(candidate)
	}
	if sizes == nil {
		return Shape{}, errs.Invalid("capacity %d at rate %v needs more blocks than the limit of 2^32", n.keys, n.rate)
	}
	return New(Blocked, sizes, blocks*arrays, arrays)
}
