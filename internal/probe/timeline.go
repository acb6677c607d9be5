package probe

import (
	"math"
	"math/bits"
	"time"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/shape"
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
	slicesInTTL = shape.SlicesInTTL
	stampCount  = cells.Max
	sweepSlices = 4
	slicesAhead = stampCount - 1 - slicesInTTL - sweepSlices
)

// A tick is a 65,536th of a slice, counted from 1970. It paces the sweep.
const (
	tickBits   = 16
	sweepTicks = sweepSlices << tickBits
)

// SliceOf returns the slice that a tick lies in.
func SliceOf(tick uint64) uint64 { return tick >> tickBits }

func stampOf(tick uint64) uint64 { return SliceOf(tick)%stampCount + 1 }

// Pace turns times into ticks, for one ttl.
type Pace struct{ reciprocal uint64 } // the ticks in a nanosecond, times 2^64, rounded down

// PaceOf returns the pace for a ttl, which is 0 or at least a millisecond.
func PaceOf(ttl time.Duration) (p Pace) {
	if ttl != 0 {
		p.reciprocal, _ = bits.Div64(slicesInTTL<<tickBits, 0, uint64(ttl))
	}
	return p
}

// Tick converts nanoseconds since 1970, of which there are fewer than 2^63, without dividing.
func (p Pace) Tick(nanoseconds uint64, ttl time.Duration) uint64 {
	nanoseconds &= math.MaxInt64
	tick, _ := bits.Mul64(nanoseconds, p.reciprocal) // the true one, or one less
	if nanoseconds*(slicesInTTL<<tickBits)-tick*uint64(ttl) >= uint64(ttl) {
		tick++
	}
	return tick
}

// liveStamps returns the stamps of the cells that are live at the tick now. A time
// before swept counts as swept: the clock has gone back, or another writer is ahead.
//
//direct:nosplit
func liveStamps(swept, now uint64) cells.Set {
	current := SliceOf(max(now, swept))
	count := slicesInTTL + 1 + slicesAhead - min(current-SliceOf(swept), slicesInTTL+1+slicesAhead)
	ring := uint32(1<<count-1) << ((current + stampCount - slicesInTTL) % stampCount)
	return cells.Set((ring|ring>>stampCount)<<1) & cells.NonZero
}
