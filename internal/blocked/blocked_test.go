package blocked

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/testkit"
)

func coprime(m uint64, others []uint64) bool {
	return !slices.ContainsFunc(others, func(n uint64) bool {
		return new(big.Int).GCD(nil, nil, big.NewInt(int64(m)), big.NewInt(int64(n))).Int64() != 1
	})
}

func randomSizes(r *rand.Rand) (sizes []uint64) {
	room, most := uint64(Bits), uint64(8<<r.IntN(7))
	for range 60 {
		if m := 2 + r.Uint64N(most-1); m <= room && coprime(m, sizes) {
			sizes, room = append(sizes, m), room-m
		}
	}
	return sizes
}

// model is the layout by its definition.
type model struct {
	sizes []uint64
	bytes []byte
}

func (m model) probe(hash uint64, set bool) bool {
	block, _ := bits.Mul64(hash, uint64(len(m.bytes)/64))
	start, present := block*Bits, true
	for _, size := range m.sizes {
		bit := start + uint64(uint32(hash))%size
		present = present && m.bytes[bit/8]>>(bit%8)&1 == 1
		if start += size; set {
			m.bytes[bit/8] |= 1 << (bit % 8)
		}
	}
	return present
}

// hardHashes has low halves at the ends of their range and at multiples of a
// size, where an inexact remainder would show, and repeats.
func hardHashes(r *rand.Rand, sizes []uint64) []uint64 {
	hashes := testkit.Words(r, 1+r.IntN(Run))
	for i, hash := range hashes {
		m, low := uint32(sizes[r.IntN(len(sizes))]), uint32(hash)
		choices := []uint32{low, low - low%m, low - low%m - 1, math.MaxUint32 - low%600, low % 600, low | 0xffff}
		if hashes[i] = hash&^math.MaxUint32 | uint64(choices[r.IntN(len(choices))]); r.IntN(8) == 0 {
			hashes[i] = hashes[r.IntN(i+1)]
		}
	}
	return hashes
}

func TestKernelsAgreeWithTheModel(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		shapes := append(slices.Clone(shape.BlockSizes), []uint64{2}, []uint64{511}, []uint64{2, 509},
			[]uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61})
		for range testkit.OrShort(200, 30) {
			shapes = append(shapes, randomSizes(r))
		}
		for _, sizes := range shapes {
			blocks := 1 + r.IntN(40)
			words := bitarray.Words(testkit.Guarded(t, make([]uint64, 8*blocks)))
			a, m := NewTables(sizes).Over(words), model{sizes, make([]byte, 64*blocks)}
			next := (*Hashes)(testkit.Guarded(t, testkit.Words(r, Run)))
			for way := range 8 {
				hashes := testkit.Guarded(t, hardHashes(r, sizes))
				got, want := testkit.Guarded(t, make([]bool, len(hashes))), make([]bool, len(hashes))
				each := func(probe func(uint64) bool) {
					for i, hash := range hashes {
						got[i] = probe(hash)
					}
				}
				[]func(){
					func() { a.AddMany(hashes, next) },
					func() { a.AddManyAtomic(hashes, next) },
					func() { each(func(hash uint64) bool { a.Add(hash); return false }) },
					func() { each(func(hash uint64) bool { a.AddAtomic(hash); return false }) },
					func() { a.TestAndAddMany(hashes, next, got) },
					func() { each(a.TestAndAdd) },
					func() { a.ContainsMany(hashes, next, got) },
					func() { each(a.Contains) },
				}[way]()
				for i, hash := range hashes {
					want[i] = m.probe(hash, way < 6) && way >= 4
				}
				require.Equal(t, want, got, "sizes %v, way %d", sizes, way)
				require.Equal(t, m.bytes, words.Bytes(), "sizes %v, way %d", sizes, way)
				if way < 6 {
					a.ContainsMany(hashes, next, got)
					require.NotContains(t, got, false, "sizes %v", sizes)
					require.True(t, a.Contains(hashes[0]))
				}
			}
			var sum float64
			for start := uint64(0); start < uint64(blocks)*Bits; start += Bits {
				product, from := 1.0, start
				for _, size := range sizes {
					product *= float64(words.Count(from, from+size))
					from += size
				}
				sum += product
			}
			assert.InEpsilon(t, sum, a.SumOfProducts(words), 1e-9)
		}
	})
}
