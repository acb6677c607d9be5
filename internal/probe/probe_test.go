package probe

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/shape"
)

func arrayFor(t *testing.T, kind shape.Kind, layout shape.Layout, capacity uint64, rate float64) Array {
	s, err := (&shape.Traits{Kind: kind, Hash: hashing.XXH3, Capacity: capacity, Rate: rate}).FirstShape(layout)
	require.NoError(t, err)
	return Array{Shape: s, Words: make(bitarray.Words, kind.Bytes(s)/8), Swept: new(uint64)}
}

// These calls name each type, so the compiler sees into them. Were a method to
// keep an argument, the argument would move to the heap.
func TestProbesKeepNothing(t *testing.T) {
	inBlocks, inPartitions := arrayFor(t, shape.Plain, shape.Blocked, 1000, 0.01), arrayFor(t, shape.Plain, shape.Partitioned, 1000, 0.01)
	blocks, partitions := newBits(inBlocks).(*blockedBits), newBits(inPartitions).(*partitionedBits)
	several := newBits(arrayFor(t, shape.Plain, shape.Blocked, 1000, 1e-9)).(*severalBlocks)
	inCells := arrayFor(t, shape.Counting, shape.Blocked, 1000, 0.01)
	blockLayout, partitionLayout := layoutOf(inBlocks.Shape).(blockedLayout), layoutOf(inPartitions.Shape).(partitionedLayout)
	allocations := testing.AllocsPerRun(10, func() {
		var buffer [LeastRoom]uint64
		var out [1]bool
		r := Run{Hashes: buffer[:1], Lanes: 1, Next: buffer[:], Out: out[:]}
		for _, op := range []Op{Add, Contains, TestAndAdd} {
			blocks.Do(op, r.Hashes, 0)
			blocks.DoRun(op, &r)
			several.Do(op, r.Hashes, 0)
			several.DoRun(op, &r)
			partitions.Do(op, r.Hashes, 0)
			partitions.DoRun(op, &r)
		}
		blocks.Prefetch(&r)
		several.Prefetch(&r)
		blockLayout.allIn(cells.Array(inCells.Words), inCells.Shape, r.Hashes, 1)
		blockLayout.allInRun(cells.Array(inCells.Words), inCells.Shape, &r, 1)
		blockLayout.positions(new(keyCells)[:], r.Hashes, inBlocks.Shape, 1)
		partitionLayout.positions(new(keyCells)[:], r.Hashes, inPartitions.Shape, 1)
	})
	assert.Zero(t, allocations)
}

// The array starts full of one stamp, so the words that a call changes are those that
// it has swept since they died.
func TestSteadyTrafficSweepsALittleInEachCall(t *testing.T) {
	const ttl, callsInTTL = time.Hour, 400
	now := uint64(1_800_000_000 * time.Second)
	for _, atomic := range []bool{false, true} {
		a := arrayFor(t, shape.Expiring, shape.Blocked, 100_000, 0.01)
		a.Atomic, *a.Swept = atomic, TickAt(now, ttl)
		for i := range a.Words {
			a.Words[i] = stampOf(*a.Swept) * 0x1111111111111111
		}
		p, most := newStamps(a), 0
		for range 2 * callsInTTL {
			now += uint64(ttl / callsInTTL)
			before := slices.Clone(a.Words)
			p.Do(Add, []uint64{0}, TickAt(now, ttl))
			changed := 0
			for i := range before {
				if a.Words[i] != before[i] {
					changed++
				}
			}
			most = max(most, changed)
		}
		const roundsInTTL = slicesInTTL / sweepSlices
		assert.InDelta(t, len(a.Words)*roundsInTTL/callsInTTL, most, 20)
		assert.LessOrEqual(t, a.Words.Count(0, 64*uint64(len(a.Words))), uint64(4*len(a.Sizes)), "all but one key is swept")
	}
}

func TestALateSweepGivesBackOnlyLiveCells(t *testing.T) {
	p := &stamps{swept: new(uint64(20 << tickBits))} // the stamps 13 to 15 and 1 to 8 are live, and 9 to 12 are dead
	word := uint64(0x7000)
	p.giveBack(&word, 0x6a06)
	assert.EqualValues(t, 0x7006, word)
}
