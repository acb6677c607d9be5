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
	if !f.NeedsSystemTime() {
		now, _ := f.TickAt(0)
		return now
	}
	if now, behind := f.TickAt(wallClock()); !behind {
		return now
	}
	return f.allowForSlowClock()
}

// NeedsSystemTime reports whether the filter's keys expire by the system's clock.
func (f *Filter) NeedsSystemTime() bool { return f.traits.TTL != 0 && !f.traits.ManualClock }

// TickAt is now without the runtime, given the system's time if that is needed. It also reports
// whether that time seems to be far behind the filter's, which is for now to look into.
//
//direct:nosplit
func (f *Filter) TickAt(nanoseconds uint64) (now uint64, behind bool) {
	if f.traits.TTL == 0 {
		return 0, false
	} else if f.traits.ManualClock {
		return f.pace.Tick(atomic.LoadUint64(f.clock()), f.traits.TTL), false
	}
	c := f.first.Control
	if now = f.pace.Tick(nanoseconds, f.traits.TTL); now < atomic.LoadUint64(&c.Mark) {
		now += atomic.LoadUint64(&c.Skew)
	}
	return now, probe.SliceOf(now)+1 < probe.SliceOf(f.latest())
}

// latest returns the latest tick that any stage has reached.
//
//direct:nosplit
func (f *Filter) latest() (tick uint64) {
	for _, s := range f.all() {
		tick = max(tick, atomic.LoadUint64(s.Swept))
	}
	return tick
}

// allowForSlowClock is now for a clock that is behind. A filter's time never runs backwards, so
// after a write with the system's clock far ahead, nothing would expire until that time came again.
// Instead, the filter notes how far behind the clock is, and runs on from its own time at the
// clock's pace. That ends when the clock reaches the mark, so a clock that was wrongly behind
// expires nothing as it is put right.
func (f *Filter) allowForSlowClock() uint64 {
	// The clock is read last, so that a thread that was held up cannot take it for slow.
	c, latest := f.first.Control, f.latest()
	skew, nanoseconds := atomic.LoadUint64(&c.Skew), wallClock()
	now, _ := f.TickAt(nanoseconds)
	if probe.SliceOf(now)+1 >= probe.SliceOf(latest) || f.traits.Shared && f.writers.Access == stage.ReadOnly {
		return now
	}
	if atomic.CompareAndSwapUint64(&c.Skew, skew, latest-f.pace.Tick(nanoseconds, f.traits.TTL)) {
		atomic.StoreUint64(&c.Mark, latest)
	}
	return latest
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
	cells.Update(f.clock(), func(old uint64) uint64 { return max(old, nanoseconds) })
	f.MustBeOpen()
	return nil
}
