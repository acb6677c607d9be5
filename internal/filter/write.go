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
// grow. Any other goes to place.go, during a turn. Single calls try quick.go first.

// counted returns what an operation on n keys, so many of them absent, adds to the len. Where a
// remove can undo a test-and-add, that counts every key.
//
//direct:nosplit
func (f *Filter) counted(op probe.Op, n, absent int) int {
	switch {
	case op == probe.Remove:
		return absent - n
	case op == probe.Add || f.traits.Kind.Counts():
		return n
	}
	return absent
}

//direct:nosplit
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
//
//direct:nosplit
func (f *Filter) granted(stripe *stage.Stripe, n int) bool {
	return f.traits.Growth != shape.Strict && stage.Granted(stripe, n)
}

// write does what a quick call has declined.
func (f *Filter) write(op probe.Op, hash []uint64) (present bool, err error) {
	f.mustAllow(op)
	turn := f.writers.Begin()
	defer turn.End()
	return f.place(&turn, op, hash, f.now())
}

// addsNeedALock reports whether an add must not land in the first stage after a second has begun.
// It could make that stage claim a key of the second, whose remove would then harm other keys.
//
//direct:nosplit
func (f *Filter) addsNeedALock() bool {
	return f.traits.Kind.Counts() && f.traits.Growth != shape.Fixed
}

// mostAtOnce is how many runs may be under way on the strength of one stripe's grant.
const mostAtOnce = 16

func (f *Filter) writeRun(op probe.Op, r *probe.Run) error {
	stripe, together := f.tally.Own(), f.writers.Access == stage.Together
	if together && f.granted(stripe, mostAtOnce*r.Len()) {
		if op != probe.Add {
			return f.settleTogether(op, r)
		} else if f.addRunTogether(stripe, r) {
			return nil
		}
	}
	turn := f.writers.Begin()
	defer turn.End()
	if together || !f.granted(stripe, r.Len()) {
		return f.placeRun(&turn, op, r)
	}
	f.first.Array.DoRun(op, r)
	f.countRun(stripe, op, r)
	return nil
}

func (f *Filter) addRunTogether(stripe *stage.Stripe, r *probe.Run) (done bool) {
	if f.addsNeedALock() { // any lock will do: see WriteQuickly
		defer f.writers.Lock(r.Hashes[0]).Release()
		if atomic.LoadUint64(f.inUse) != 1 {
			return false
		}
	}
	f.first.Array.DoRun(probe.Add, r)
	f.countRun(stripe, probe.Add, r)
	return true
}

// settleTogether looks the whole run up first. That fetches its memory, and a key that a
// test-and-add finds may need no lock.
func (f *Filter) settleTogether(op probe.Op, r *probe.Run) (first error) {
	var lanes [keys.MaxLanes]uint64
	var room probe.Cells
	var held stage.Held
	defer held.Release()
	f.first.Array.DoRun(probe.Contains, r)
	for i, found := range r.Out {
		if found && !f.traits.Kind.Counts() {
			continue
		}
		hash := r.Hash(borrow.Slice(lanes[:]), i)
		answer := f.WriteQuickly(op, hash, r.Now, &room, &held)
		if answer == ToPlace {
			answer = f.PlaceQuickly(op, hash, r.Now, &room, &held)
		}
		if held.Release(); answer != Declined {
			r.Out[i] = answer != 0
		} else {
			var err error
			r.Out[i], err = f.write(op, hash)
			first = cmp.Or(first, err)
		}
	}
	return first
}
