package fastmod_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/fastmod"
	"github.com/ohbf/ohbf/internal/testkit"
)

// divisors has every power of two and its neighbours, the limits of each kernel
// for this many lanes, and random numbers of every length.
func divisors(r *rand.Rand, lanes uint64) []uint64 {
	edges := []uint64{1 << 32 / (2*lanes + 1), 1 << 52 / (4098 * lanes), math.MaxUint64 - 1}
	for shift := 2; shift < 64; shift++ {
		edges = append(edges, 1<<shift)
	}
	all := []uint64{2}
	for _, m := range edges {
		all = append(all, m-1, m, m+1, m/2+1+r.Uint64N(m/2))
	}
	return all
}

// hardValues returns values whose remainder is 0, 1 or m-1, where an inexact
// fraction would show, and values with extreme or random lanes.
func hardValues(r *rand.Rand, m uint64, lanes int) (values [][]uint64) {
	values = append(values, make([]uint64, lanes), slices.Repeat([]uint64{math.MaxUint64}, lanes))
	for range 6 {
		x := testkit.Words(r, lanes)
		values = append(values, slices.Clone(x))
		x[0] |= math.MaxUint64 << r.IntN(64)
		x[0] -= testkit.BigMod(x, m)
		for _, step := range []uint64{0, 1, math.MaxUint64} {
			values = append(values, append([]uint64{x[0] + step}, x[1:]...))
		}
	}
	return values
}

func planar(values [][]uint64, lanes int) []uint64 {
	src := make([]uint64, len(values)*lanes)
	for i, value := range values {
		for j, lane := range value {
			src[j*len(values)+i] = lane
		}
	}
	return src
}

func TestAgreesWithBigIntegers(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		for _, lanes := range testkit.OrShort([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 65}, []int{1, 3, 9}) {
			for _, m := range divisors(r, uint64(lanes)) {
				d, err := fastmod.New(m)
				require.NoError(t, err)
				values := hardValues(r, m, lanes)
				batch := make([]uint64, len(values))
				d.ModWideMany(batch, planar(values, lanes), lanes)
				for i, x := range values {
					want := testkit.BigMod(x, m)
					if batch[i] != want || d.ModWide(x) != want || d.Mod(x[0]) != x[0]%m {
						t.Fatalf("%x mod %d is %d; got %d in a batch, %d alone", x, m, want, batch[i], d.ModWide(x))
					}
				}
			}
		}
	})
}

func TestSetBatchesEqualSinglesAndStayInBounds(t *testing.T) {
	sizes := []uint64{2, 136883, 1<<31 - 1, 1<<35 + 53, math.MaxUint64}
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(2)
		set, err := fastmod.NewSet(sizes)
		require.NoError(t, err)
		for _, n := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 511, 512, 513, 1031} {
			for _, lanes := range testkit.OrShort([]int{1, 3, 8, 9}, []int{1, 3}) {
				values := slices.Collect(slices.Chunk(testkit.Words(r, n*lanes), lanes))
				dst := testkit.Guarded(t, make([]uint64, n*set.Len()))
				set.ModWideMany(dst, testkit.Guarded(t, planar(values, lanes)), lanes)
				one := make([]uint64, set.Len())
				for i, x := range values {
					if set.ModWide(one, x); lanes == 1 {
						set.Mod(one, x[0])
					}
					for p, m := range sizes {
						if want := testkit.BigMod(x, m); dst[p*n+i] != want || one[p] != want {
							t.Fatalf("n=%d: %x mod %d is %d; got %d and %d", n, x, m, want, dst[p*n+i], one[p])
						}
					}
				}
			}
		}
	})
}

func TestInPlace(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		d, _ := fastmod.New(1009)
		values := testkit.Words(testkit.Random(3), 1000)
		reduced := slices.Clone(values)
		d.ModMany(reduced, reduced)
		for i, x := range values {
			require.Equal(t, x%1009, reduced[i])
		}
	})
}

func TestMistakes(t *testing.T) {
	for _, m := range []uint64{0, 1} {
		_, err := fastmod.New(m)
		assert.ErrorIs(t, err, fastmod.ErrDivisor)
		_, err = fastmod.NewSet([]uint64{7, m})
		assert.ErrorIs(t, err, fastmod.ErrDivisor)
	}
	set, _ := fastmod.NewSet([]uint64{5, 7})
	assert.Zero(t, set.At(0).ModWide(nil))
	assert.Panics(t, func() { set.Mod(make([]uint64, 1, 2), 1) })
	assert.Panics(t, func() { set.ModMany(make([]uint64, 15, 16), make([]uint64, 8)) })
	assert.Panics(t, func() { set.ModWideMany(make([]uint64, 16), make([]uint64, 8), 3) })
	assert.Panics(t, func() { set.At(0).ModWideMany(make([]uint64, 16), make([]uint64, 8), 0) })
}

func TestNoAllocation(t *testing.T) {
	set, _ := fastmod.NewSet([]uint64{5, 7})
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var dst, src [48]uint64
		set.ModWideMany(dst[:], src[:], 3)
		set.ModWide(dst[:], src[:])
		set.At(1).ModMany(dst[:], src[:])
	}))
}
