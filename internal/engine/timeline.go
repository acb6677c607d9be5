package engine

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/ohbf/ohbf/internal/cells"
)

// An expiring filter cuts time into slices of an eighth of its ttl. A cell holds 0,
// or the stamp of the slice of its last write, and is live for that slice and the
// next eight. There are only 15 stamps, so they come round again.
//
// One control word, swept, says how to read them. Writers clear dead cells in a
// sweep that goes round the array once in every four slices. Before a writer stamps
// anything, it brings the sweep up to its own time and records that time in swept.
// So every cell was stamped in the slice of swept or one of the 12 before it,
// however long the filter has lain idle since. The two stamps that are left over
// stand for the two slices after: they cover a save that began a little earlier,
// and a power cut after which the cells on disk are newer than the word.
const (
	slicesInTTL = 8
	stamps      = cells.Max
	sweepSlices = 4
	slicesAhead = stamps - 1 - slicesInTTL - sweepSlices
)

// A tick is a 65,536th of a slice, counted from 1970. It paces the sweep.
const (
	tickBits   = 16
	sweepTicks = sweepSlices << tickBits
)

func sliceOf(tick uint64) uint64 { return tick >> tickBits }

func stampOf(tick uint64) uint64 { return sliceOf(tick)%stamps + 1 }

// tickAt converts nanoseconds since 1970, of which there are fewer than 2^63.
func tickAt(nanoseconds uint64, ttl time.Duration) uint64 {
	high, low := bits.Mul64(nanoseconds&maxLen, slicesInTTL<<tickBits)
	tick, _ := bits.Div64(high, low, uint64(ttl)) // MinTTL keeps it from overflowing
	return tick
}

// liveStamps returns the stamps of the cells that are live at the tick now. A time
// before swept counts as swept: the clock has gone back, or another writer is ahead.
func liveStamps(swept, now uint64) cells.Set {
	current := sliceOf(max(now, swept))
	count := slicesInTTL + 1 + slicesAhead - min(current-sliceOf(swept), slicesInTTL+1+slicesAhead)
	ring := uint32(1<<count-1) << ((current + stamps - slicesInTTL) % stamps)
	return cells.Set((ring|ring>>stamps)<<1) & cells.NonZero
}

// timeline is an expiring filter's clock and its control words.
type timeline struct {
	ttl   time.Duration
	swept *uint64
	clock *uint64 // nanoseconds since 1970; nil for the system's clock
}

// wallClock is a variable so that tests can stand in for the system.
var wallClock = func() uint64 { return uint64(max(0, time.Now().UnixNano())) }

// now returns the current tick.
func (t *timeline) now() uint64 {
	if t.clock == nil {
		return tickAt(wallClock(), t.ttl)
	}
	return tickAt(atomic.LoadUint64(t.clock), t.ttl)
}

func (t *timeline) sweptTick() uint64 { return atomic.LoadUint64(t.swept) }

func (t *timeline) stamp() uint64 { return stampOf(t.sweptTick()) }

func (t *timeline) live(now uint64) cells.Set { return liveStamps(t.sweptTick(), now) }
