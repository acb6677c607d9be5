package filter

import (
	"cmp"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/stage"
)

// Past its capacity, a filter tells new keys from repeats: a repeat stays in the stage that has it,
// and a new key goes to a stage with room. So duplicates never make it grow. place says what a
// write does, and placeRun and PlaceQuickly get the same result faster. All run during a turn.

// touchesRepeats reports whether an operation changes the positions of a key that is there.
//
//direct:nosplit
func (f *Filter) touchesRepeats(op probe.Op) bool {
	return f.traits.Kind.Counts() || op == probe.Add && f.traits.Kind.Expires()
}

// writesTo reports whether an operation changes the positions of a key that is present, or is not.
//
//direct:nosplit
func (f *Filter) writesTo(op probe.Op, present bool) bool {
	return present && f.touchesRepeats(op) || !present && op != probe.Remove
}

// needsKeyLock reports whether an operation can race, even during a turn, with one that needs none.
func (f *Filter) needsKeyLock(op probe.Op) bool {
	return f.writers.Access == stage.Together && op != probe.Add
}

func (f *Filter) place(turn *stage.Turn, op probe.Op, hash []uint64, now uint64) (present bool, err error) {
	var room probe.Cells
	stages, blind, err := f.stagesToWrite(1, now)
	target := f.holder(stages, hash, now, &room)
	present = target != nil
	if f.countedOne(op, present) > 0 && err == nil && f.freeAdds(true, now) > 0 {
		target = &f.first
	} else if !present && op != probe.Remove {
		target, err = f.withRoom(stages, now, err)
		// A writer without a turn may have put the key in the first stage before growth waited for it.
		if len(stages) == 1 && target != &f.first && f.first.Has(hash, now, &room) {
			target, present = &f.first, true
		}
	}
	if f.writesTo(op, present) {
		found := f.writeTo(turn, target, op, hash, now)
		f.settle(target, present, op == probe.Remove && !target.Do(probe.Contains, hash, now))
		present = found || present && op != probe.Remove
	}
	f.tally.Count(f.tally.Own(), f.countedOne(op, present))
	f.renewGrant()
	return present || op != probe.Remove && blind, err
}

func (f *Filter) writeTo(turn *stage.Turn, s *stage.Stage, op probe.Op, hash []uint64, now uint64) (present bool) {
	if !f.needsKeyLock(op) {
		return s.Do(op, hash, now)
	}
	if turn.WasLost { // other writers may have put the key in another stage, or added one
		var room probe.Cells
		stages, _, err := f.stagesToWrite(1, now)
		if holder := f.holder(stages, hash, now, &room); holder != nil {
			s = holder
		} else if op != probe.Remove {
			s, _ = f.withRoom(stages, now, err) // the next write reports a failure
		}
	}
	lock := f.writers.Lock(hash[0])
	if turn.IsLost() {
		lock.Release()
		turn.Regain()
		return f.writeTo(turn, s, op, hash, now)
	}
	defer lock.Release()
	return s.Do(op, hash, now)
}

func (f *Filter) placeRun(turn *stage.Turn, op probe.Op, r *probe.Run) error {
	n := r.Len()
	if f.freeAdds(false, r.Now) >= uint64(n) {
		f.writeRunTo(turn, &f.first, op, r)
		f.countRun(f.tally.Own(), op, r)
		f.renewGrant()
		return nil
	}
	var answers [probe.MaxRun]bool
	if !op.Answers() {
		own := *r
		own.Out, r = borrow.Slice(answers[:n]), borrow.Pointer(&own)
	}
	stages, _, err := f.stagesToWrite(n, r.Now)
	target := f.knownRoom(stages, n, r.Now)
	if err != nil || target == nil || !f.staysWatching() || op == probe.Remove {
		return cmp.Or(err, f.placeEach(turn, op, r, stages))
	}

	var room [keys.MaxLanes]uint64
	var touch func(s *stage.Stage, key int)
	if f.touchesRepeats(op) {
		touch = func(s *stage.Stage, key int) { s.Do(probe.Add, r.Hash(borrow.Slice(room[:]), key), r.Now) }
	}
	search(stages, r, touch)
	f.addAbsent(turn, op, r, target)
	f.countRun(f.tally.Own(), op, r)
	return nil
}

// placeEach places the keys one at a time, but for those that a search settles.
func (f *Filter) placeEach(turn *stage.Turn, op probe.Op, r *probe.Run, stages []*stage.Stage) (first error) {
	var room [keys.MaxLanes]uint64
	search(stages, r, nil)
	for i, found := range r.Out {
		if found && !f.touchesRepeats(op) && (op != probe.Add || f.staysWatching()) {
			f.tally.Count(f.tally.Own(), f.countedOne(op, true))
			continue
		}
		var err error
		r.Out[i], err = f.place(turn, op, r.Hash(borrow.Slice(room[:]), i), r.Now)
		first = cmp.Or(first, err)
	}
	return first
}

// addAbsent gives the keys that no stage had to one that has room for them all.
func (f *Filter) addAbsent(turn *stage.Turn, op probe.Op, r *probe.Run, target *stage.Stage) {
	var list [probe.MaxRun + 1]uint8
	n := 0
	for i, present := range r.Out {
		if list[n] = uint8(i); !present {
			n++
		}
	}
	if n == 0 {
		return
	}
	var room [probe.MaxRunWords]uint64
	var repeated [probe.MaxRun]bool
	absent := r.Pick(list[:n], room[:], repeated[:])
	if target.BlocksPerKey > 1 { // the search has read only their first blocks
		target.Prefetch(probe.TestAndAdd, borrow.Pointer(&absent))
	}
	f.writeRunTo(turn, target, probe.TestAndAdd, borrow.Pointer(&absent))
	f.charge(target, probe.CountAbsent(absent.Out))
	for j, i := range list[:n] {
		// An earlier key of this run has completed this one, whose other cells may be older.
		if r.Out[i] = repeated[j]; repeated[j] && op == probe.Add && f.traits.Kind.Expires() {
			target.Do(op, r.Hash(borrow.Slice(room[:]), int(i)), r.Now)
		}
	}
}

// writeRunTo does a run on one stage, during a turn.
func (f *Filter) writeRunTo(turn *stage.Turn, s *stage.Stage, op probe.Op, r *probe.Run) {
	if !f.needsKeyLock(op) {
		s.DoRun(op, r)
		return
	}
	var room [keys.MaxLanes]uint64
	s.DoRun(probe.Contains, r)
	for i, found := range r.Out {
		if !found || f.traits.Kind.Counts() {
			r.Out[i] = f.writeTo(turn, s, op, r.Hash(borrow.Slice(room[:]), i), r.Now)
		}
	}
}

// charge counts new keys towards filling a stage.
//
//direct:nosplit
func (f *Filter) charge(s *stage.Stage, n int) {
	f.writers.Add(s.Held, uint64(n))
	if room := atomic.LoadUint64(&s.Control.Room); room > 0 { // a stage that fills by count keeps none
		relaxed.Set(&s.Control.Room, room-min(room, uint64(n)))
	}
}

// settle notes what a write has done to a stage's room. A key that has left gives its room back,
// so steady adds and removes need no measuring.
//
//direct:nosplit
func (f *Filter) settle(s *stage.Stage, wasPresent, hasLeft bool) {
	switch {
	case !f.isWatching():
	case hasLeft:
		relaxed.Set(&s.Control.Room, atomic.LoadUint64(&s.Control.Room)+1)
	case !wasPresent:
		f.charge(s, 1)
	}
}
