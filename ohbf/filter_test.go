package ohbf_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func errorOf[T any](_ T, err error) error { return err }

func TestBadParameters(t *testing.T) {
	blocked, xxh := ohbf.WithLayout(ohbf.Blocked), ohbf.WithHash(ohbf.XXH3)
	sizes := []uint64{5, 7}
	cases := map[string]error{
		"capacity is 0":                   errorOf(ohbf.New(0, 0.01)),
		"bits; the limit is 2^44":         errorOf(ohbf.New(math.MaxUint64, 0.01)),
		"more bits than the limit":        errorOf(ohbf.New(6e13, 0.9)),
		"needs k = 100":                   errorOf(ohbf.New(10, 1e-30)),
		"use BLAKE2b":                     errorOf(ohbf.New(500_000_000, 1e-12, xxh)),
		"with the partitioned layout":     errorOf(ohbf.New(10, 1e-18, blocked)),
		"more blocks than the limit":      errorOf(ohbf.New(1e12, 0.01, blocked)),
		"blocks goes with explicit sizes": errorOf(ohbf.New(10, 0.1, ohbf.WithBlocks(3))),
		"unknown layout 9":                errorOf(ohbf.New(10, 0.1, ohbf.WithLayout(9))),
		"unknown hash 0":                  errorOf(ohbf.New(10, 0.1, ohbf.WithHash(0))),
		"takes no seed":                   errorOf(ohbf.New(10, 0.1, ohbf.WithHash(ohbf.External), ohbf.WithSeed(1))),
		"k is 0":                          errorOf(ohbf.FromSizes(nil)),
		"k is 65;":                        errorOf(ohbf.FromSizes(make([]uint64, 65))),
		"size 1 ":                         errorOf(ohbf.FromSizes([]uint64{1, 7})),
		"size 18446744073709551615":       errorOf(ohbf.FromSizes([]uint64{math.MaxUint64, 7})),
		"add up to 17592186044419":        errorOf(ohbf.FromSizes([]uint64{1 << 44, 3})),
		"a block has 512":                 errorOf(ohbf.FromSizes([]uint64{256, 257}, ohbf.WithBlocks(1))),
		"blocks is 0":                     errorOf(ohbf.FromSizes(sizes, blocked)),
		"blocks is 4294967297":            errorOf(ohbf.FromSizes(sizes, ohbf.WithBlocks(1<<32+1))),
		"partitioned layout has none":     errorOf(ohbf.FromSizes(sizes, ohbf.WithBlocks(1), ohbf.WithLayout(ohbf.Partitioned))),
		"k is -1":                         errorOf(ohbf.ChoosePartitions(100, -1)),
		"bits is 17592186044417":          errorOf(ohbf.ChoosePartitions(1<<44+1, 3)),
	}
	for _, rate := range []float64{0, 1, 2, -1, math.NaN(), math.Inf(1)} {
		cases[fmt.Sprintf("rate is %v;", rate)] = errorOf(ohbf.New(10, rate))
	}
	for message, err := range cases {
		assert.ErrorIs(t, err, ohbf.ErrInvalidArgument, message)
		assert.ErrorContains(t, err, message)
	}
	for _, blocks := range []uint64{0, 4} {
		err := errorOf(ohbf.FromSizes([]uint64{6, 9, 11}, ohbf.WithBlocks(blocks)))
		assert.ErrorIs(t, err, ohbf.ErrNotCoprime)
		assert.ErrorContains(t, err, "6 and 9 share the factor 3")
	}
}

func TestTooLargeForMemory(t *testing.T) {
	assert.EqualValues(t, 1198, must(ohbf.Plan(1e12, 0.01)).Bytes/1e9)
	assert.ErrorIs(t, errorOf(ohbf.New(1e12, 0.01)), ohbf.ErrOutOfMemory)
}

func TestPlanDescribesNew(t *testing.T) {
	for _, c := range keyed {
		plan, f := must(ohbf.Plan(5000, 0.001, c.options()...)), c.new(t, 5000, 0.001)
		f.AddMany(ohbf.Uint64Keys(sequence(0, 5000)))
		assert.Equal(t, ohbf.Sizing{
			Layout: f.Layout(), Hash: f.Hash(), K: len(f.Sizes()), Sizes: f.Sizes(), Blocks: f.BlockCount(), BlocksPerKey: min(f.BlockCount(), 1),
			Bits: f.BitCount(), Bytes: uint64(f.Bits().Size()), Rate: f.ExpectedFPRate(), DigestSize: f.DigestSize(),
		}, plan)
	}
	assert.LessOrEqual(t, must(ohbf.Plan(1e6, 0.01, ohbf.WithLayout(ohbf.Blocked))).Bits, uint64(10e6))
	assert.Len(t, must(ohbf.ChoosePartitions(1<<44, 64)), 64)
}

func TestDigestCap(t *testing.T) {
	f := must(ohbf.FromSizes(must(ohbf.ChoosePartitions(1_000_000, 32))))
	assert.True(t, f.DigestCapped())
	assert.Equal(t, 64, f.DigestSize())
	// The least d with 2^(8d) >= 2^64 * 256 is exactly 9.
	assert.Equal(t, 9, must(ohbf.FromSizes([]uint64{256})).DigestSize())
	assert.Equal(t, 10, must(ohbf.FromSizes([]uint64{257})).DigestSize())
}

func TestSizesAreNotShared(t *testing.T) {
	sizes := []uint64{5, 7}
	f := must(ohbf.FromSizes(sizes))
	sizes[0], f.Sizes()[1] = 14, 10
	assert.Equal(t, []uint64{5, 7}, f.Sizes())
}

func TestAwkwardKeysAreDistinct(t *testing.T) {
	keys := []string{"", "\x00", "a\x00b", "a\x00c", "a", "a\n", "\n", "5", "\x05\x00\x00\x00\x00\x00\x00\x00"}
	each(t, keyed, func(t *testing.T, c config) {
		f := c.new(t, 1000, 1e-6)
		for _, key := range keys {
			assert.False(t, f.TestAndAddString(key), "%q", key)
		}
		assert.Equal(t, len(keys), countPresent(f, ohbf.StringKeys(keys)))
		assert.True(t, f.Contains(nil))
		assert.True(t, f.ContainsUint64(5))
		assert.True(t, f.TestAndAddString("a"))
		f.AddString("a")
		assert.EqualValues(t, len(keys)+1, f.Len())
	})
}

func TestMistakesPanicBeforeAnyChange(t *testing.T) {
	keys := ohbf.Uint64Keys(sequence(0, 300))
	for _, c := range keyed {
		f, hashed := c.new(t, 100, 0.01), config{c.layout, ohbf.External}.new(t, 100, 0.01)
		for i, mistake := range []func(){
			func() { f.TestAndAddMany(keys, make([]bool, 299, 300)) },
			func() { f.ContainsMany(keys, nil) },
			func() { f.AddHash(1) },
			func() { f.AddMany(ohbf.HashKeys([]uint64{1})) },
			func() { hashed.Add(nil) },
			func() { hashed.AddUint64(1) },
			func() { hashed.AddMany(keys) },
			func() { hashed.AddHash() },
			func() { hashed.AddHash(make([]uint64, 65)...) },
		} {
			assert.Panics(t, mistake, i)
		}
		assert.Zero(t, float64(f.Len()+hashed.Len())+f.FillRatio()+hashed.FillRatio())

		require.NoError(t, f.Close())
		require.NoError(t, f.Close())
		for _, use := range []func(){
			func() { f.Add(make([]byte, 16)) }, func() { f.Contains(nil) }, func() { f.TestAndAddUint64(1) },
			func() { f.AddMany(keys) }, func() { f.Len() }, func() { f.FillRatio() }, f.Clear,
			func() { _, _ = f.Clone() }, func() { _ = hashed.Union(f) }, func() { _, _ = f.MarshalBinary() },
		} {
			assert.PanicsWithError(t, "ohbf: invalid argument: the filter is closed, or was never made", use)
		}
		assert.Equal(t, "ohbf.Filter(closed)", f.String())
	}
}

func TestPositionsAreRemainders(t *testing.T) {
	r := testkit.Random(1)
	for range 200 {
		sizes := must(ohbf.ChoosePartitions(1+r.Uint64N(1<<r.IntN(20)), 1+r.IntN(64)))
		f, hash := must(ohbf.FromSizes(sizes, ohbf.WithHash(ohbf.External))), testkit.Words(r, 1+r.IntN(64))
		f.AddHash(hash...)
		for p, position := range f.PositionsHash(hash...) {
			require.Equal(t, testkit.BigMod(hash, sizes[p]), position)
		}
		for _, bit := range bitIndexes(f, f.BlockHash(hash...), f.PositionsHash(hash...)) {
			require.True(t, bitIsSet(f, bit))
		}
	}
}

func TestMoreThanFourBillionBits(t *testing.T) {
	shapes := [][]uint64{{1<<32 + 1<<29 + 1, 3}, {1<<31 - 1, 1<<31 + 1, 1 << 29}, {255, 257}}
	testkit.EachKernel(t, func(t *testing.T) {
		for i, sizes := range shapes {
			f := must(ohbf.FromSizes(sizes, ohbf.WithHash(ohbf.XXH3), ohbf.WithBlocks(uint64(i/2)*(9<<20))))
			keys, high := sequence(0, 64), 0
			f.AddMany(ohbf.Uint64Keys(keys))
			for _, n := range keys {
				key := binary.LittleEndian.AppendUint64(nil, n)
				if f.Layout() == ohbf.Partitioned {
					require.Equal(t, xxh3.Hash(key)%sizes[0], f.Positions(key)[0])
				}
				for p, bit := range bitIndexes(f, f.Block(key), f.Positions(key)) {
					require.True(t, bitIsSet(f, bit))
					if bit >= 1<<32 && sizes[p] > 3 {
						high++
					}
				}
			}
			assert.Positive(t, high, strconv.Itoa(i))
			assert.Equal(t, len(keys), countPresent(f, ohbf.Uint64Keys(keys)))
			require.NoError(t, f.Close())
		}
	})
}
