package partitioned

import (
	"math"
	"math/big"

	"github.com/ohbf/ohbf/internal/primes"
)

// tolerance is how far above the rate asked for a chosen filter may predict.
const tolerance = 1.05

// Rate is Eq. 6 of Lu et al., "One-Hashing Bloom Filter" (2015):
// the false-positive rate after n keys.
func Rate(sizes []uint64, n uint64) float64 {
	rate := 1.0
	for _, m := range sizes {
		rate *= 0 - math.Expm1(float64(n)*math.Log1p(-1/float64(m)))
	}
	return rate
}

// Classic returns the textbook bit count and number of positions for n keys.
func Classic(n uint64, rate float64) (bits, k float64) {
	bits = math.Ceil(-float64(n) * math.Log(rate) / (math.Ln2 * math.Ln2))
	return bits, max(1, math.Round(bits/float64(n)*math.Ln2))
}

// Choose returns k consecutive primes as sizes. They are the ones whose sum is
// nearest bits, if those meet the rate after n keys, and otherwise the first later
// run of primes that does. Once the sizes pass limit, it gives up and returns them.
func Choose(n uint64, rate float64, bits uint64, k int, limit uint64) []uint64 {
	meets := func(sizes []uint64) bool { return Rate(sizes, n) <= tolerance*rate }
	sizes := primes.Nearest(bits, k)
	// Double the step until the rate is met, and then halve the gap that is left.
	tooSmall := sizes[0] // the greatest first size that is known to miss the rate
	for step := uint64(1); !meets(sizes); step *= 2 {
		if tooSmall = sizes[0]; tooSmall > limit {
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

// DigestSize returns the fewest bytes of hash that keep the bias of the
// remainders below 2^-64.
func DigestSize(sizes []uint64) int {
	product := big.NewInt(1)
	for _, m := range sizes {
		product.Mul(product, new(big.Int).SetUint64(m))
	}
	return 8 + (product.Sub(product, big.NewInt(1)).BitLen()+7)/8
}
