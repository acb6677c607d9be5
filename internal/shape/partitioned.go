package shape

import (
	"math"
	"math/big"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/primes"
)

// tolerance is how far above the rate asked for a partitioned stage may predict.
const tolerance = 1.05

// partitioned is the paper's layout: the partitions lie end to end.
type partitioned struct{}

func (partitioned) name() string                   { return "partitioned" }
func (partitioned) defaultHash() hashing.Hash      { return hashing.BLAKE2b }
func (partitioned) span(sum uint64) uint64         { return sum }
func (partitioned) rate(s Shape, n uint64) float64 { return partitionedRate(s.Sizes, n) }

func (partitioned) check(s Shape) error {
	switch {
	case s.Sum > maxBits:
		return errs.Invalid("the sizes add up to %d bits; the limit is 2^44", s.Sum)
	case s.Blocks != 0 || s.BlocksPerKey != 0:
		return errs.Invalid("blocks is %d, but the partitioned layout has none", s.Blocks)
	}
	return nil
}

// partitionedRate is Eq. 6 of Lu et al., "One-Hashing Bloom Filter" (2015):
// the false-positive rate after n keys.
func partitionedRate(sizes []uint64, n uint64) float64 {
	rate := 1.0
	for _, m := range sizes {
		rate *= 0 - math.Expm1(float64(n)*math.Log1p(-1/float64(m)))
	}
	return rate
}

// ChoosePartitions returns the k consecutive primes whose sum is nearest bits.
func ChoosePartitions(bits uint64, k int) ([]uint64, error) {
	if k < 1 || k > MaxK {
		return nil, errs.Invalid("k is %d; it must be from 1 to %d", k, MaxK)
	}
	if bits < 1 || bits > maxBits {
		return nil, errs.Invalid("bits is %d; it must be from 1 to 2^44", bits)
	}
	return primes.Nearest(bits, k), nil
}

// choose starts from the textbook's bit count and number of positions.
func (partitioned) choose(n need) (Shape, error) {
	bits := math.Ceil(-float64(n.keys) * math.Log(n.rate) / (math.Ln2 * math.Ln2))
	k := max(1, math.Round(bits/float64(n.keys)*math.Ln2))
	if k > MaxK {
		return Shape{}, errs.Invalid("rate %v needs k = %.0f; the limit is %d", n.rate, k, MaxK)
	}
	if bits > maxBits {
		return Shape{}, errs.Invalid("capacity %d at rate %v needs %.0f bits; the limit is 2^44", n.keys, n.rate, bits)
	}
	sizes := choosePrimes(n.keys, n.rate, uint64(bits), int(k))
	if sumOf(sizes) > maxBits {
		return Shape{}, errs.Invalid("capacity %d at rate %v needs more bits than the limit of 2^44", n.keys, n.rate)
	}
	return New(Partitioned, sizes, 0, 0)
}

// choosePrimes returns k consecutive primes as sizes. They are the ones whose sum is
// nearest bits, if those meet the rate after n keys, and otherwise the first later
// run of primes that does. Once the sizes pass the limit, it gives up and returns them.
func choosePrimes(n uint64, rate float64, bits uint64, k int) []uint64 {
	meets := func(sizes []uint64) bool { return partitionedRate(sizes, n) <= tolerance*rate }
	sizes := primes.Nearest(bits, k)
	// Double the step until the rate is met, and then halve the gap that is left.
	tooSmall := sizes[0] // the greatest first size that is known to miss the rate
	for step := uint64(1); !meets(sizes); step *= 2 {
		if tooSmall = sizes[0]; tooSmall > maxBits {
			return sizes
		}
		sizes = primes.From(tooSmall+step, k)
	}
	for start := sizes[0]; start-tooSmall > 1; {
		middle := tooSmall + (start-tooSmall)/2
		if window := primes.From(middle, k); meets(window) {
			start, sizes = middle, window
		} else {
			tooSmall = middle
		}
	}
	return sizes
}

// digestSize is the fewest bytes of hash that keep the bias of the
// remainders below 2^-64.
func (partitioned) digestSize(sizes []uint64) int {
	product := big.NewInt(1)
	for _, m := range sizes {
		product.Mul(product, new(big.Int).SetUint64(m))
	}
	return 8 + (product.Sub(product, big.NewInt(1)).BitLen()+7)/8
}
