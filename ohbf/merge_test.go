package ohbf_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func holding(t *testing.T, c config, start uint64, n int, options ...ohbf.Option) *ohbf.Filter {
	f := c.new(t, 10_000, 0.01, options...)
	f.AddMany(ohbf.Uint64Keys(sequence(start, n)))
	return f
}

func TestUnionAndIntersection(t *testing.T) {
	for _, c := range keyed {
		for _, mode := range modes {
			a, b := holding(t, c, 0, 6000, mode), holding(t, c, 4000, 5000)
			union, both := must(a.Clone()), must(a.Clone())
			assert.Equal(t, a.IsConcurrent(), union.IsConcurrent())
			require.NoError(t, union.Union(b))
			assert.True(t, union.Equal(holding(t, c, 0, 9000)))
			assert.EqualValues(t, 11_000, union.Len())
			assert.InEpsilon(t, 9000, union.ApproxCount(), 0.02)

			require.NoError(t, both.Intersect(b))
			assert.Equal(t, 2000, countPresent(both, ohbf.Uint64Keys(sequence(4000, 2000))))
			assert.Less(t, countPresent(both, ohbf.Uint64Keys(sequence(0, 4000))), 40)
			assert.EqualValues(t, 5000, both.Len())

			assert.True(t, a.Equal(holding(t, c, 0, 6000)), "a clone is independent")
			assert.False(t, a.Equal(union))
			a.Clear()
			assert.True(t, a.Equal(holding(t, c, 0, 0)))
			assert.Zero(t, a.Len())
		}
	}
}

func TestUnionWithItselfSaturatesLen(t *testing.T) {
	for _, mode := range modes {
		f := holding(t, keyed[3], 0, 1000, mode)
		before := must(f.Clone())
		for range 70 {
			require.NoError(t, f.Union(f))
			require.NoError(t, f.Intersect(f))
		}
		f.AddUint64(0)
		assert.True(t, f.Equal(before))
		assert.Equal(t, before.ApproxCount(), f.ApproxCount())
		assert.EqualValues(t, uint64(math.MaxInt64), f.Len())
		assert.Equal(t, 1.0, f.ExpectedFPRate())
		assert.Equal(t, f.Len(), must(ohbf.FromBytes(must(f.MarshalBinary()))).Len())
	}
}

func TestMergingUnlikeFilters(t *testing.T) {
	sizes := []uint64{101, 103}
	blocks, xxh := ohbf.WithBlocks(4), ohbf.WithHash(ohbf.XXH3)
	f := must(ohbf.FromSizes(sizes, blocks))
	f.AddString("ours")
	for difference, other := range map[string]*ohbf.Filter{
		"sizes [101 103] against [103 101]":  must(ohbf.FromSizes([]uint64{103, 101}, blocks)),
		"layout blocked against partitioned": must(ohbf.FromSizes(sizes, xxh)),
		"hash xxh3 against blake2b":          must(ohbf.FromSizes(sizes, blocks, ohbf.WithHash(ohbf.BLAKE2b))),
		"seed":                               must(ohbf.FromSizes(sizes, blocks, ohbf.WithSeed(1))),
		"blocks 4 against 5":                 must(ohbf.FromSizes(sizes, ohbf.WithBlocks(5))),
	} {
		other.AddString("theirs")
		ours, theirs := must(f.MarshalBinary()), must(other.MarshalBinary())
		for _, err := range []error{f.Union(other), f.Intersect(other)} {
			assert.ErrorIs(t, err, ohbf.ErrMismatch)
			assert.ErrorContains(t, err, difference)
		}
		assert.False(t, f.Equal(other))
		assert.Equal(t, ours, must(f.MarshalBinary()))
		assert.Equal(t, theirs, must(other.MarshalBinary()))
	}
}

func TestCountsComeFromTheBits(t *testing.T) {
	for _, c := range testkit.OrShort(keyed, []config{keyed[1], keyed[3]}) {
		f := holding(t, c, 0, 0)
		assert.Equal(t, "0 0 0 0", fmt.Sprint(f.ApproxCount(), f.FillRatio(), f.CurrentFPRate(), f.ExpectedFPRate()))

		f = holding(t, c, 0, 10_000)
		f.AddMany(ohbf.Uint64Keys(sequence(0, 10_000)))
		assert.InEpsilon(t, 10_000, f.ApproxCount(), 0.02)
		assert.InDelta(t, 0.49, f.FillRatio(), 0.04)
		assert.InEpsilon(t, float64(countPresent(f, ohbf.Uint64Keys(sequence(1e6, 300_000))))/3e5, f.CurrentFPRate(), 0.07)
		assert.Greater(t, f.ExpectedFPRate(), 0.1)

		f = holding(t, c, 0, 200_000, ohbf.Fixed())
		assert.Greater(t, f.FillRatio(), 0.999)
		assert.Greater(t, f.CurrentFPRate(), 0.99)
		assert.Greater(t, f.ApproxCount(), 100_000.0)
	}
	for _, blocks := range []uint64{0, 2} {
		f := must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithBlocks(blocks)))
		f.AddMany(ohbf.Uint64Keys(sequence(0, 1000)))
		assert.Equal(t, []float64{math.Inf(1), 1}, []float64{f.ApproxCount(), f.FillRatio()})
		assert.InDelta(t, 1, f.CurrentFPRate(), 1e-12)
	}
}

func TestSubsets(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		few, many := c.new(t, 1000, 1e-4), c.new(t, 1000, 1e-4)
		many.AddMany(ohbf.Uint64Keys(sequence(0, 500)))
		few.AddMany(ohbf.Uint64Keys(sequence(0, 100)))
		assert.True(t, must(few.IsSubset(many)) && must(many.IsSuperset(few)) && must(few.IsSubset(few)))
		assert.False(t, must(many.IsSubset(few)) || must(few.IsSuperset(many)))
		assert.True(t, must(keep(t, must(ohbf.View(must(few.MarshalBinary())))).IsSubset(many)))
		for key := range uint64(50) { // so that the odd bit falls in every part of the array
			other := keep(t, must(few.Clone()))
			other.AddUint64(1000 + key)
			assert.False(t, must(other.IsSubset(many)))
		}

		_, err := few.IsSubset(c.new(t, 1000, 1e-4, ohbf.WithSeed(1)))
		assert.ErrorIs(t, err, ohbf.ErrMismatch)
		_, err = few.IsSuperset(c.new(t, 1000, 1e-4, ohbf.Counting()))
		assert.ErrorIs(t, err, ohbf.ErrWrongKind)
	})
}
