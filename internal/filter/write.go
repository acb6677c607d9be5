package filter

import (
	"cmp"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// A write within the tally's grant goes straight to the first stage, as if the filter could not
// grow. Any other goes to place.go, during a turn.

// counted returns what an operation on n keys, so many of them absent, adds to the len. Where a
// remove can undo a test-and-add, that counts every key.
func (f *Filter) counted(op probe.Op, n, absent int) int {
	switch {
	case op == probe.Remove:
		return absent - n
	case op == probe.Add || f.traits.Kind.Counts():
		return n
	}
	return absent
}

func (f *Filter) countedOne(op probe.Op, present bool) int {
	absent := 1
	if present {
		absent = 0
	}
	return f.counted(op, 1, absent)
}

func (f *Filter) countRun(stripe *stage.Stripe, op probe.Op, r *probe.Run) {
	f.tally.Count(stripe, f.counted(op, r.Len(), probe.CountAbsent(r.Out)))
}

// granted reports whether a stripe may count n more keys. They must then be counted in that one.
func (f *Filter) granted(stripe *stage.Stripe, n int) bool {
	return f.traits.Growth != shape.Strict && stage.Granted(stripe, n)
}

func (f *Filter) write(op probe.Op, hash []uint64) (present bool, err error) {
	now, stripe, together := f.now(), f.tally.Own(), f.writers.Access == stage.Together
	if together && f.granted(stripe, 1) {
		if present, done := f.writeTogether(op, hash, now); done {
			f.tally.Count(stripe, f.countedOne(op, present))
			return present, nil
		}
	}
	f.writers.Begin()
	defer f.writers.End()
	if together || !f.granted(stripe, 1) {
		return f.place(op, hash, now)
	}
	present = f.first.Probe.Do(op, hash, now)
	f.tally.Count(stripe, f.countedOne(op, present))
	return present, nil
}

// addsNeedALock reports whether an add must not land in the first stage after a second has begun.
// It could make that stage claim a key of the second, whose remove would then harm other keys.
func (f *Filter) addsNeedALock() bool {
	return f.traits.Kind.Counts() && f.traits.Growth != shape.Fixed
}

// writeTogether writes to the first stage without a turn, unless the filter has grown. Whoever
// grows it waits for the holders of key locks, so what they find here stays true until they end.
func (f *Filter) writeTogether(op probe.Op, hash []uint64, now uint64) (present, done bool) {
	p := f.first.Probe
	if op == probe.Add && !f.addsNeedALock() {
		return p.Do(op, hash, now), true
	}
	if op == probe.TestAndAdd && !f.traits.Kind.Counts() && p.Do(probe.Contains, hash, now) {
		return true, true
	}
	defer f.writers.Lock(hash[0]).Release()
	if atomic.LoadUint64(f.inUse) != 1 {
		return false, false
	}
	return p.Do(op, hash, now), true
}

// mostAtOnce is how many runs may be under way on the strength of one stripe's grant.
const mostAtOnce = 16

func (f *Filter) writeRun(op probe.Op, r *probe.Run) error {
	stripe, together := f.tally.Own(), f.writers.Access == stage.Together
	if together && f.granted(stripe, mostAtOnce*r.Len()) {
		if op != probe.Add {
			return f.settleTogether(stripe, op, r)
		} else if f.addRunTogether(stripe, r) {
			return nil
		}
	}
	f.writers.Begin()
	defer f.writers.End()
	if together || !f.granted(stripe, r.Len()) {
		return f.placeRun(op, r)
	}
	f.first.Probe.DoRun(op, r)
	f.countRun(stripe, op, r)
	return nil
}

func (f *Filter) addRunTogether(stripe *stage.Stripe, r *probe.Run) (done bool) {
	if f.addsNeedALock() { // any lock will do
		defer f.writers.Lock(r.Hashes[0]).Release()
		if atomic.LoadUint64(f.inUse) != 1 {
			return false
		}
	}
	f.first.Probe.DoRun(probe.Add, r)
	f.countRun(stripe, probe.Add, r)
	return true
}

// settleTogether looks the whole run up first. That fetches its memory, and a key that a
// test-and-add finds may need no lock.
func (f *Filter) settleTogether(stripe *stage.Stripe, op probe.Op, r *probe.Run) (first error) {
	var room [keys.MaxLanes]uint64
	f.first.Probe.DoRun(probe.Contains, r)
	counted := 0
	for i, found := range r.Out {
		if found && !f.traits.Kind.Counts() {
			continue
		}
		hash := r.Hash(borrow.Slice(room[:]), i)
		present, done := f.writeTogether(op, hash, r.Now)
		if done {
			counted += f.countedOne(op, present)
		} else {
			var err error
			present, err = f.write(op, hash)
			first = cmp.Or(first, err)
		}
		r.Out[i] = present
	}
	f.tally.Count(stripe, counted)
	return first
}
