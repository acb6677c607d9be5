package filter

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stage"
)

// wallClock is a variable so that tests can stand in for the system.
var wallClock = func() uint64 { return uint64(max(0, time.Now().UnixNano())) }

// now returns the time in ticks, or 0 if the filter's keys do not expire.
func (f *Filter) now() uint64 {
	if f.traits.TTL == 0 {
		return 0
	}
	return f.tick()
}

// tick reads the clock. A filter's time never runs backwards, so after a write with the system's
// clock far ahead, nothing would expire until that time came again. Instead, the filter notes how
// far behind the clock is, and runs on from its own time at the clock's pace. That ends when the
// clock reaches the mark, so a clock that was wrongly behind expires nothing as it is put right.
func (f *Filter) tick() uint64 {
	if f.traits.ManualClock {
		return probe.TickAt(atomic.LoadUint64(f.clock), f.traits.TTL)
	}
	// In this order, a thread that is held up cannot take the clock for slow.
	var reached uint64
	for _, s := range f.all() {
		reached = max(reached, atomic.LoadUint64(s.Swept))
	}
	c := f.first.Control
	mark, skew := atomic.LoadUint64(&c.Mark), atomic.LoadUint64(&c.Skew)
	system := probe.TickAt(wallClock(), f.traits.TTL)
	now := system
	if system < mark {
		now += skew
	}
	if probe.SliceOf(now)+1 >= probe.SliceOf(reached) || f.traits.Shared && f.writers.Access == stage.ReadOnly {
		return now
	}
	if atomic.CompareAndSwapUint64(&c.Skew, skew, reached-system) {
		atomic.StoreUint64(&c.Mark, reached)
	}
	return reached
}

// Advance moves a manual clock to a time in nanoseconds since 1970. An earlier time
// changes nothing.
func (f *Filter) Advance(nanoseconds uint64) error {
	switch f.MustBeOpen(); {
	case !f.traits.Kind.Expires():
		return f.lacks("advance a clock", "make an expiring filter with a manual clock")
	case !f.traits.ManualClock:
		return f.lacks("advance the system's clock", "make it with a manual clock")
	case nanoseconds > math.MaxInt64:
		return errs.Invalid("the time is %d nanoseconds since 1970; the limit is 2^63-1, in the year 2262", nanoseconds)
	}
	if err := f.checkWritable(); err != nil {
		return err
	}
	cells.Update(f.clock, func(old uint64) uint64 { return max(old, nanoseconds) })
	f.MustBeOpen()
	return nil
}
