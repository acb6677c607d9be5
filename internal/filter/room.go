package filter

import (
	"math"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// This file finds out when a stage is full, and does so cheaply:
//
//   - Up to its capacity, a filter counts only its len.
//   - Then it measures its rate, which reads the whole stage, and works out how many new keys are
//     safe to take before the next measurement. If those are many, as after many duplicates, it
//     lets its len run on by so many more.
//   - Otherwise it starts watching: only new keys count, so duplicates cause no measuring.
//
// Each step depends only on the sequence of keys, and files keep the numbers. All of it runs
// during a turn.

//direct:nosplit
func (f *Filter) isWatching() bool {
	return f.traits.Growth == shape.Strict || atomic.LoadUint64(&f.first.Control.Extra) == stage.Watching
}

// staysWatching reports that the next add will not change that.
//
//direct:nosplit
func (f *Filter) staysWatching() bool { return f.isWatching() && f.spareRoom() == 0 }

// spareRoom returns the first stage's room, if that is enough to stop watching for. Where a
// remove lowers the len, the len says too little of the new keys.
//
//direct:nosplit
func (f *Filter) spareRoom() uint64 {
	c := f.first.Control
	if f.traits.Growth == shape.Strict || f.traits.Kind.Counts() || atomic.LoadUint64(f.inUse) != 1 || atomic.LoadUint64(&c.Strain) != 0 {
		return 0
	}
	if room := atomic.LoadUint64(&c.Room); room > f.traits.Capacity/8 {
		return room
	}
	return 0
}

// freeAdds returns how many more adds may go to the first stage unwatched. If there are none and
// an add is waiting, it first sees whether there can be more.
func (f *Filter) freeAdds(addIsWaiting bool, now uint64) uint64 {
	c := f.first.Control
	if f.traits.Growth == shape.Fixed {
		return math.MaxUint64
	}
	if !f.isWatching() {
		length, limit := f.length(), f.traits.Capacity+atomic.LoadUint64(&c.Extra)
		if length < limit || !addIsWaiting {
			return limit - min(limit, length)
		}
		f.tally.Grant(0)
		atomic.StoreUint64(f.first.Held, length)
		atomic.StoreUint64(&c.Extra, stage.Watching)
		f.room(0, &f.first, now)
	}
	if room := f.spareRoom(); addIsWaiting && room > 0 {
		atomic.StoreUint64(&c.Room, 0)
		atomic.StoreUint64(&c.Extra, max(f.length()+room, f.traits.Capacity)-f.traits.Capacity)
		return room
	}
	return 0
}

// renewGrant lets writers make the free adds without coming here.
func (f *Filter) renewGrant() {
	if !f.isWatching() {
		f.tally.Grant(f.freeAdds(false, 0))
	}
}

// startOver makes the len decide again, for a filter of one stage whose keys have been replaced.
func (f *Filter) startOver() {
	c := f.first.Control
	atomic.StoreUint64(&c.Extra, 0)
	atomic.StoreUint64(&c.Room, 0)
	atomic.StoreUint64(&c.FullAt, 0)
	f.renewGrant()
}

// roomAsKnown returns how many new keys a stage is known to have room for.
//
//direct:nosplit
func roomAsKnown(s *stage.Stage) uint64 {
	if s.FullWith == 0 {
		return atomic.LoadUint64(&s.Control.Room)
	}
	return s.FullWith - min(s.FullWith, atomic.LoadUint64(s.Held))
}

// needsMeasuring reports whether a stage that is not known to have room may have some. One that
// was found full gains room only as keys expire, a slice of time later.
func needsMeasuring(s *stage.Stage, now uint64) bool {
	return s.FullWith == 0 && atomic.LoadUint64(&s.Control.FullAt) != probe.SliceOf(now)+1
}

// room returns how many new keys stage i has room for, and measures it if need be.
func (f *Filter) room(i int, s *stage.Stage, now uint64) uint64 {
	room := roomAsKnown(s)
	if room > 0 || !needsMeasuring(s, now) {
		return room
	}
	switch length := f.length(); {
	case atomic.LoadUint64(s.Held) == 0: // it is empty
		room, _ = f.traits.Demand(i)
	case i == 0 && f.traits.Growth == shape.Default && length < f.traits.Capacity: // after removes
		room = max(1, f.traits.RoomAt(i, s.Shape, s.Rate(now)))
	default:
		room = f.traits.RoomAt(i, s.Shape, s.Rate(now))
	}
	if atomic.StoreUint64(&s.Control.Room, room); room == 0 {
		atomic.StoreUint64(&s.Control.FullAt, probe.SliceOf(now)+1)
	}
	return room
}

// firstOpen returns the oldest of so many stages that can take new keys. Where keys expire, any
// stage can gain room. Otherwise only the newest takes them.
func (f *Filter) firstOpen(stages int) int {
	if f.traits.Kind.Expires() {
		return 0
	}
	return stages - 1
}

// knownRoom returns the stage that the next n new keys of a filter that is watching would all go to, or
// nil if that takes measuring or growing to find out.
//
//direct:nosplit
func (f *Filter) knownRoom(stages []*stage.Stage, n int, now uint64) *stage.Stage {
	for i, s := range stages {
		if i < f.firstOpen(len(stages)) {
			continue
		} else if room := roomAsKnown(s); room >= uint64(n) {
			return s
		} else if room > 0 || needsMeasuring(s, now) {
			break
		}
	}
	return nil
}

// stageWithRoom returns the stage for a new key, or nil if they are all full.
func (f *Filter) stageWithRoom(stages []*stage.Stage, now uint64) *stage.Stage {
	for i := f.firstOpen(len(stages)); i < len(stages); i++ {
		if f.room(i, stages[i], now) > 0 {
			return stages[i]
		}
	}
	return nil
}
