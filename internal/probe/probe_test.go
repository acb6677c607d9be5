package probe

import (
	"math/bits"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/testkit"
)

func arrayFor(t *testing.T, kind shape.Kind, layout shape.Layout, capacity uint64, rate float64) Array {
	s, err := (&shape.Traits{Kind: kind, Hash: hashing.XXH3, Capacity: capacity, Rate: rate}).FirstShape(layout)
	require.NoError(t, err)
	return New(s, kind, make(bitarray.Words, kind.Bytes(s)/8), new(uint64), false)
}

// These calls name each type, so the compiler sees into them. Were a method to
// keep an argument, the argument would move to the heap.
func TestProbesKeepNothing(t *testing.T) {
	blocks, several := arrayFor(t, shape.Plain, shape.Blocked, 1000, 0.01), arrayFor(t, shape.Plain, shape.Blocked, 1000, 1e-9)
	partitions, inCells := arrayFor(t, shape.Plain, shape.Partitioned, 1000, 0.01), arrayFor(t, shape.Counting, shape.Blocked, 1000, 0.01)
	allocations := testing.AllocsPerRun(10, func() {
		var buffer [LeastRoom]uint64
		var out [1]bool
		r := Run{Hashes: buffer[:1], Lanes: 1, Next: buffer[:], Out: out[:]}
		for _, op := range []Op{Add, Contains, TestAndAdd} {
			blockedLayout{}.bitsRun(&blocks, op, &r)
			blockedLayout{}.bitsRun(&several, op, &r)
			partitionedLayout{}.bitsRun(&partitions, op, &r)
		}
		blockedLayout{}.prefetchBits(&several, Add, &r)
		blockedLayout{}.allCellsIn(&inCells, &r, 1)
		blockedLayout{}.positions(&several, new(Cells)[:], &r)
		partitionedLayout{}.positions(&partitions, new(Cells)[:], &r)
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
		a.atomic, *a.Swept = atomic, PaceOf(ttl).Tick(now, ttl)
		for i := range a.Words {
			a.Words[i] = stampOf(*a.Swept) * 0x1111111111111111
		}
		most := 0
		for range 2 * callsInTTL {
			now += uint64(ttl / callsInTTL)
			before := slices.Clone(a.Words)
			a.Do(Add, []uint64{0}, PaceOf(ttl).Tick(now, ttl))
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

func TestTicksAreExact(t *testing.T) {
	r := testkit.Random(1)
	for range 100_000 {
		ttl, nanoseconds := max(time.Millisecond, time.Duration(r.Int64()>>r.IntN(44))), uint64(r.Int64()>>r.IntN(8))
		if r.IntN(2) == 0 { // at the start of a tick, or just before
			nanoseconds = max(1, nanoseconds-nanoseconds%uint64(ttl)) - r.Uint64N(2)
		}
		high, low := bits.Mul64(nanoseconds, slicesInTTL<<tickBits)
		want, _ := bits.Div64(high, low, uint64(ttl))
		if got := PaceOf(ttl).Tick(nanoseconds, ttl); got != want {
			t.Fatalf("%d ns with a ttl of %d is tick %d, not %d", nanoseconds, ttl, want, got)
		}
	}
}

func TestALateSweepGivesBackOnlyLiveCells(t *testing.T) {
	p := &Array{Swept: new(uint64(20 << tickBits))} // the stamps 13 to 15 and 1 to 8 are live, and 9 to 12 are dead
	word := uint64(0x7000)
	p.giveBack(&word, 0x6a06)
	assert.EqualValues(t, 0x7006, word)
}
