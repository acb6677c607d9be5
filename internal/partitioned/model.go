package partitioned

import (
	"math"
	"math/big"

	"github.com/ohbf/ohbf/internal/primes"
)

// tolerance is how far above the rate asked for a chosen filter may predict.
const tolerance = 1.05

// Rate is Eq. 6 of the paper: the false-positive rate after n keys.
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

// Choose returns the k consecutive primes nearest bits in sum or, if those miss
// the rate at n keys, the first later window that holds it. It stops looking
// once the sizes are past limit, and then returns those.
func Choose(n uint64, rate float64, bits uint64, k int, limit uint64) []uint64 {
	holds := func(sizes []uint64) bool { return Rate(sizes, n) <= tolerance*rate }
	sizes := primes.Nearest(bits, k)
	misses := sizes[0] // the greatest start known to miss
	for step := uint64(1); !holds(sizes); step *= 2 {
		if misses = sizes[0]; misses > limit {
			return sizes
		}
		sizes = primes.From(misses+step, k)
	}
	for start := sizes[0]; start-misses > 1; {
		middle := misses + (start-misses)/2
		if window := primes.From(middle, k); holds(window) {
			start, sizes = middle, window
		} else {
			misses = middle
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
