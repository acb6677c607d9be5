package filter

import (
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stage"
)

// Nearly every single call is done here, by code that needs no Go runtime, so C can call it as
// well as Go. It declines whatever is rare: waiting for a lock, sweeping, measuring, growing,
// reaching a new stage, and explaining a mistake. The call then takes the ordinary way.

// Declined is what a quick call returns if it has changed nothing. Otherwise it returns 1 for a
// key that was present, and 0 for one that was not.
const Declined = blocked.Declined

// Answer returns that number.
func Answer(present bool) uint8 {
	if present {
		return 1
	}
	return 0
}

// tryQuickly makes a quick call from Go.
func (f *Filter) tryQuickly(op probe.Op, hash []uint64) uint8 {
	var room *probe.Cells
	var now uint64
	if f.first.WantsRoom() { // otherwise it need not be cleared
		room, now = new(probe.Cells), f.now()
	}
	if op == probe.Contains {
		return f.ContainsQuickly(hash, now, room)
	}
	var held stage.Held
	defer held.Release()
	if answer := f.WriteQuickly(op, hash, now, room, &held); answer != ToPlace {
		return answer
	}
	return f.PlaceQuickly(op, hash, now, room, &held)
}

// Short returns what hashes the filter's keys without the runtime, or nil.
func (f *Filter) Short() *hashing.Short { return f.short }

// Timeless returns the stage of a filter that has only one, and no clock. Otherwise it returns nil.
func (f *Filter) Timeless() *stage.Stage {
	if f.traits.TTL == 0 && atomic.LoadUint64(f.inUse) == 1 {
		return &f.first
	}
	return nil
}

// TakesHashes reports whether the filter has an external hash.
func (f *Filter) TakesHashes() bool { return f.traits.Hash == hashing.External }

// ContainsQuickly looks a hash up.
//
//direct:nosplit
func (f *Filter) ContainsQuickly(hash []uint64, now uint64, room *probe.Cells) uint8 {
	if atomic.LoadUint64(f.inUse) == 1 {
		return Answer(f.first.Has(hash, now, room))
	}
	stages := f.reached()
	if len(stages) == 0 {
		return Declined
	}
	return Answer(f.holder(stages, hash, now, room) != nil)
}

// ToPlace is what WriteQuickly returns if it has the turn, and PlaceQuickly is to go on. One does not
// call the other, since together they would pass the limit on the stack.
const ToPlace = Declined + 1

// WriteQuickly does any other operation. The caller releases what it holds.
//
//direct:nosplit
func (f *Filter) WriteQuickly(op probe.Op, hash []uint64, now uint64, room *probe.Cells, held *stage.Held) uint8 {
	w, stripe := &f.writers, f.tally.Own()
	if w.Access == stage.ReadOnly || op == probe.Remove && !f.traits.Kind.Counts() {
		return Declined
	}
	inTurn := w.Access != stage.Together || !f.granted(stripe, 1)
	if inTurn && !w.TryBegin(held) {
		return Declined
	}
	if inTurn && (w.Access == stage.Together || !f.granted(stripe, 1)) {
		return ToPlace
	}

	// Without a turn, a key's lock keeps racing calls in order. Whoever grows the filter waits for
	// the holders of those locks, so the count of stages that they find stays true until they end.
	if !inTurn && (op != probe.Add || f.addsNeedALock()) {
		if op == probe.TestAndAdd && !f.traits.Kind.Counts() && f.first.Has(hash, now, room) {
			return 1
		}
		if !w.TryLock(*unsafe.SliceData(hash), held) || atomic.LoadUint64(f.inUse) != 1 {
			return Declined
		}
	}
	if f.first.IsDue(now) {
		return Declined
	}
	present := f.first.Write(op, hash, now, room)
	f.tally.Count(stripe, f.countedOne(op, present))
	return Answer(present)
}

// PlaceQuickly is place for a filter that is watching, and knows where it has room.
//
//direct:nosplit
func (f *Filter) PlaceQuickly(op probe.Op, hash []uint64, now uint64, room *probe.Cells, held *stage.Held) uint8 {
	stages := f.reached()
	if n := len(stages); n < 1 || f.isIdle(stages[n-1], now) || !f.staysWatching() || atomic.LoadUint64(&f.first.Control.Strain) != 0 {
		return Declined
	}
	target := f.holder(stages, hash, now, room)
	present := target != nil
	if !present && op != probe.Remove {
		if target = f.knownRoom(stages, 1, now); target == nil {
			return Declined
		}
	}
	if f.writesTo(op, present) {
		if target.IsDue(now) || f.needsKeyLock(op) && !f.writers.TryLock(*unsafe.SliceData(hash), held) {
			return Declined
		}
		found := target.Write(op, hash, now, room)
		f.settle(target, present, op == probe.Remove && !target.Has(hash, now, room))
		present = found || present && op != probe.Remove
	}
	f.tally.Count(f.tally.Own(), f.countedOne(op, present))
	return Answer(present)
}
