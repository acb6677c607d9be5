package shape

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
)

func TestBestSizesAreTheVectors(t *testing.T) {
	var vectors struct {
		BlockSizes [][]uint64 `json:"block_sizes"`
	}
	text, err := os.ReadFile("../../ohbf/testdata/vectors.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &vectors))
	assert.Equal(t, vectors.BlockSizes, BlockSizes)
}

// The search is exhaustive, but for branches that equal sizes could not save.
func TestNoSizesHaveAGreaterProduct(t *testing.T) {
	gcd := func(a, b int) int {
		for b != 0 {
			a, b = b, a%b
		}
		return a
	}
	for _, best := range BlockSizes {
		var record float64
		for _, m := range best {
			record += math.Log(float64(m))
		}
		var search func(chosen []int, from, room int, sum float64)
		search = func(chosen []int, from, room int, sum float64) {
			left := len(best) - len(chosen)
			if left == 0 {
				require.LessOrEqual(t, sum, record+1e-9, "%v beats %v", chosen, best)
				return
			}
			for m := from; m*left <= room; m++ {
				bound := sum + math.Log(float64(m))
				if left > 1 {
					bound += float64(left-1) * math.Log(float64(room-m)/float64(left-1))
				}
				if bound > record && !slices.ContainsFunc(chosen, func(n int) bool { return gcd(m, n) != 1 }) {
					search(append(chosen, m), m+1, room-m, sum+math.Log(float64(m)))
				}
			}
		}
		search(nil, 2, BlockBits, 0)
	}
}

func TestChooseFindsTheFewestBlocks(t *testing.T) {
	r := testkit.Random(2)
	for range testkit.OrShort(300, 30) {
		n, rate := uint64(math.Exp(20*r.Float64())), math.Pow(oneBlockFrom, r.Float64())
		s, err := need{Blocked, n, rate, oneBlockFrom}.shape()
		require.NoError(t, err)
		sizes, blocks := s.Sizes, s.Blocks
		require.LessOrEqual(t, arrayRate(sizes, blocks, n), rate)
		for _, other := range BlockSizes {
			if blocks > 1 {
				require.Greater(t, arrayRate(other, blocks-1, n), rate)
			}
			if len(other) < len(sizes) {
				require.Greater(t, arrayRate(other, blocks, n), rate)
			}
		}
	}
}
