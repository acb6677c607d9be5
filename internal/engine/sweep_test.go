package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The array starts full of one stamp, so the words that a call changes are those that
// it has swept since they died.
func TestSteadyTrafficSweepsALittleInEachCall(t *testing.T) {
	const ttl, callsInTTL = time.Hour, 400
	defer func(system func() uint64) { wallClock = system }(wallClock)
	now := uint64(1_800_000_000 * time.Second)
	wallClock = func() uint64 { return now }
	for _, concurrent := range []bool{false, true} {
		f, err := New(100_000, 0.01, &Options{Layout: Some(Blocked), TTL: ttl, Concurrent: concurrent})
		require.NoError(t, err)
		for i := range f.words {
			f.words[i] = stampOf(tickAt(now, ttl)) * 0x1111111111111111
		}
		most := 0
		for range 2 * callsInTTL {
			now += uint64(ttl / callsInTTL)
			before := slices.Clone(f.words)
			f.AddUint64(0)
			changed := 0
			for i := range before {
				if f.words[i] != before[i] {
					changed++
				}
			}
			most = max(most, changed)
		}
		const roundsInTTL = slicesInTTL / sweepSlices
		assert.InDelta(t, len(f.words)*roundsInTTL/callsInTTL, most, 20)
		assert.LessOrEqual(t, f.words.Count(0, 64*uint64(len(f.words))), uint64(4*len(f.shape.sizes)), "all but one key is swept")
	}
}

func TestALateSweepGivesBackOnlyLiveCells(t *testing.T) {
	f, err := New(100, 0.01, &Options{TTL: time.Hour, ManualClock: true, Concurrent: true})
	require.NoError(t, err)
	p := f.probe.(*expiringProbe)
	*p.swept = 20 << tickBits // the stamps 13 to 15 and 1 to 8 are live, and 9 to 12 are dead
	word := uint64(0x7000)
	p.giveBack(&word, 0x6a06)
	assert.EqualValues(t, 0x7006, word)
}
