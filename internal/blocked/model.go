package blocked

import (
	"math"
	"slices"
)

// Limits of the layout.
const (
	Bits      = 512
	MaxBlocks = 1 << 32
	MinRate   = 1e-6
)

// bestSizes[k-1] is the k pairwise coprime sizes with the greatest product
// among those that fit in a block.
var bestSizes = [][]uint64{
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

// Rate is the false-positive rate after n keys: Eq. 6 averaged over a Poisson
// number of keys in a block, plus the chance that a key in the block has the
// same 32 bits of hash.
func Rate(sizes []uint64, blocks, n uint64) float64 {
	mean := float64(n) / float64(blocks)
	if mean == 0 {
		return 0
	}
	if mean > 50*Bits { // every bit is set, to within rounding
		return 1
	}
	spread := 10*math.Sqrt(mean) + 40
	first := math.Floor(max(0, mean-spread))
	logFactorial, _ := math.Lgamma(first + 1)
	weight := math.Exp(first*math.Log(mean) - mean - logFactorial)

	var set, step [maxK]float64 // a bit's chance of being set, and 1/m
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

// Choose returns the fewest blocks that hold n keys at the rate, with the
// smaller k on a tie. It returns nil sizes if MaxBlocks are too few.
func Choose(n uint64, rate float64) (sizes []uint64, blocks uint64) {
	blocks = min(n, MaxBlocks) // one key a block is below MinRate
	try := func(candidate []uint64) {
		most := blocks
		if sizes != nil && len(candidate) >= len(sizes) {
			most--
		}
		if most == 0 || Rate(candidate, most, n) > rate {
			return
		}
		for tooFew := uint64(0); most-tooFew > 1; {
			if middle := tooFew + (most-tooFew)/2; Rate(candidate, middle, n) <= rate {
				most = middle
			} else {
				tooFew = middle
			}
		}
		sizes, blocks = candidate, most
	}
	// A good first guess lets one evaluation dismiss most of the others.
	try(bestSizes[min(int(-0.8*math.Log2(rate)), len(bestSizes)-2)])
	for _, candidate := range bestSizes {
		try(candidate)
	}
	return slices.Clone(sizes), blocks
}
