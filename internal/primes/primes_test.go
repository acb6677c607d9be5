package primes

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
)

func TestIs(t *testing.T) {
	// Strong pseudoprimes to the first few bases, then everything small, then random.
	numbers := []uint64{2047, 1373653, 25326001, 3215031751, 2152302898747, 3474749660383, 341550071728321}
	r := testkit.Random(1)
	for n := range testkit.OrShort[uint64](5000, 500) {
		numbers = append(numbers, n, r.Uint64N(1<<45)|1)
	}
	for _, n := range numbers {
		require.Equal(t, new(big.Int).SetUint64(n).ProbablyPrime(0), Is(n), n)
	}
}

func TestNearestIsTheBestWindow(t *testing.T) {
	all := From(0, 600)
	for _, k := range []int{1, 2, 3, 7, 24} {
		for target := 1; target < 3000; target += testkit.OrShort(1, 13) {
			best, bestDistance := 0, 1<<30
			for start := range len(all) - k {
				distance := -target
				for _, p := range all[start : start+k] {
					distance += int(p)
				}
				if distance = max(distance, -distance); distance < bestDistance {
					best, bestDistance = start, distance
				}
			}
			require.Equal(t, all[best:best+k], Nearest(uint64(target), k), "target %d", target)
		}
	}
}
