package partitioned

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/testkit"
)

// model is the layout by math/big, as a set of bits.
type model struct {
	sizes []uint64
	set   map[uint64]bool
}

func (m model) bits(hash []uint64) (indexes []uint64) {
	var start uint64
	for _, size := range m.sizes {
		indexes, start = append(indexes, start+testkit.BigMod(hash, size)), start+size
	}
	return indexes
}

func (m model) contains(hash []uint64) bool {
	return !slices.ContainsFunc(m.bits(hash), func(bit uint64) bool { return !m.set[bit] })
}

func (m model) testAndAdd(hash []uint64) bool {
	present := m.contains(hash)
	for _, bit := range m.bits(hash) {
		m.set[bit] = true
	}
	return present
}

func (m model) requireEqual(t *testing.T, words bitarray.Words) {
	var total uint64
	for _, size := range m.sizes {
		total += size
	}
	require.EqualValues(t, len(m.set), words.Count(0, total))
	for bit := range m.set {
		if words.Bit(bit) == 0 {
			t.Fatalf("sizes %v: bit %d is clear", m.sizes, bit)
		}
	}
}

// newPair returns an empty array of k partitions near size, and its model.
func newPair(t *testing.T, r *rand.Rand, k int, size uint64) (Array, model) {
	m, total := model{set: map[uint64]bool{}}, uint64(0)
	for i := range k {
		m.sizes = append(m.sizes, size+r.Uint64N(50))
		total += m.sizes[i]
	}
	return NewTables(m.sizes).Over(testkit.Guarded(t, make([]uint64, (total+63)/64))), m
}

// nearAMultiple returns a hash whose remainder by size is 0 or size-1, where a
// rounding error would show.
func nearAMultiple(r *rand.Rand, lanes int, size uint64) []uint64 {
	hash := slices.Repeat([]uint64{^uint64(0)}, lanes)
	if r.IntN(2) == 0 {
		hash = testkit.Words(r, lanes)
	}
	hash[0] |= 1 << 63
	hash[0] -= testkit.BigMod(hash, size) + r.Uint64N(2)
	return hash
}

func TestSingleCallsMatchTheModel(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		for _, k := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 63, 64} {
			for _, size := range []uint64{2, 100, 50_000} {
				a, m := newPair(t, r, k, size)
				for round := range testkit.OrShort(60, 12) {
					a.uncached = round%2 == 0
					hash := nearAMultiple(r, 1+r.IntN(10), m.sizes[r.IntN(k)])
					room := []*Indexes{nil, new(Indexes)}[hash[0]&1]
					require.Equal(t, m.contains(hash), a.Contains(a.words, hash, room))
					switch present := m.testAndAdd(hash); round % 3 {
					case 0:
						a.Add(a.words, hash)
					case 1:
						a.AddAtomic(a.words, hash, room)
					default:
						require.Equal(t, present, a.TestAndAdd(a.words, hash))
					}
					require.True(t, a.Contains(a.words, hash, room) && a.TestAndAdd(a.words, hash))

					bit := m.bits(hash)[r.IntN(k)]
					a.words[bit/64] &^= 1 << bitarray.Shift(bit)
					require.False(t, a.Contains(a.words, hash, room) || a.TestAndAdd(a.words, hash), "one bit is clear")
				}
				m.requireEqual(t, a.words)
			}
		}
	})
}

func TestBatchesMatchTheModel(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(2)
		for round := range testkit.OrShort(60, 12) {
			lanes, n := []int{1, 2, 3, 4, 9}[round%5], []int{Run, 1 + r.IntN(Run), 1 + r.IntN(20)}[round%3]
			a, m := newPair(t, r, []int{7, 1, 17, 2, 11, 9, 8}[round%7], uint64(2*n))
			a.uncached = round >= 30
			hashes, planar, out := make([][]uint64, n), make([]uint64, n*lanes), testkit.Guarded(t, make([]bool, n))
			// replace swaps so many hashes in ten for new ones.
			replace := func(tenths int) {
				for i := range hashes {
					if r.IntN(10) < tenths {
						hashes[i] = testkit.Words(r, lanes)
					}
					for j, lane := range hashes[i] {
						planar[j*n+i] = lane
					}
				}
			}
			each := func(answer func([]uint64) bool) (answers []bool) {
				for _, hash := range hashes {
					answers = append(answers, answer(hash))
				}
				return answers
			}

			replace(10)
			[]func([]uint64, int){a.AddMany, a.AddManyAtomic}[round/15%2](planar, lanes)
			each(m.testAndAdd)
			for _, tenths := range []int{0, 1, 7, 10} {
				replace(tenths)
				a.ContainsMany(planar, lanes, out)
				require.Equal(t, each(m.contains), out)
			}
			a.TestAndAddMany(planar, lanes, out)
			require.Equal(t, each(m.testAndAdd), out)
			m.requireEqual(t, a.words)
		}
	})
}
