//go:build !purego

package partitioned

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
)

func TestSingleKernelsAreExactUpToTheirLimits(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(3)
		for digits := uint64(2); digits <= 2*maxVectorLanes+2; digits++ {
			for _, k := range []int{1, 3, 7, 17} {
				for offset := range uint64(4) {
					m := model{sizes: slices.Repeat([]uint64{1<<32/digits + offset - 2}, k)}
					table := &NewTables(m.sizes).vectors
					for range 20 * table.lanes {
						hash := nearAMultiple(r, 1+r.IntN(table.lanes), m.sizes[0])
						var indexes [maxVectorParts]uint32
						locateOne(table, hash, &indexes)
						for i, bit := range m.bits(hash) {
							if bit != uint64(indexes[i]) {
								t.Fatalf("size %d, hash %x: wrong bit in partition %d", m.sizes[0], hash, i)
							}
						}
					}
				}
			}
		}
	})
}

func TestSingleKernelsTakeTheUsualFilters(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, size := range []uint64{1_000, 1_369_000, 137_000_000} {
			sizes := slices.Repeat([]uint64{size}, 7)
			tables, lanes := NewTables(sizes), (64+7*bits.Len64(size)+63)/64 // enough for their digest
			require.Equal(t, tables.level > 0, tables.vectors.take(lanes))
		}
	})
}
