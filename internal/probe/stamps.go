package probe

import (
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// stamps writes the time in a key's cells. timeline.go explains the stamps, and sweep.go
// clears the dead ones.
type stamps struct{ inCells }

func (a *Array) sweptTick() uint64 { return atomic.LoadUint64(a.Swept) }

// stillIn reports whether the stamps just read meant what swept says. If a writer has
// moved on to another slice meanwhile, a renewed cell may have looked dead.
func (a *Array) stillIn(swept uint64) bool {
	relaxed.Fence()
	return SliceOf(a.sweptTick()) == SliceOf(swept)
}

// isLive does not read an array whose keys have all expired.
//
//direct:nosplit
func (a *Array) isLive(own []uint64, hash, now uint64) bool {
	for {
		swept := a.sweptTick()
		live := liveStamps(swept, now)
		if present := live != 0 && a.allIn(own, hash, live); a.stillIn(swept) {
			return present
		}
	}
}

// stamp renews a key's cells, unless a test-and-add finds it. The caller has brought the sweep
// up to its time.
//
//direct:nosplit
func (a *Array) stamp(op Op, own []uint64, now uint64) (present bool) {
	for op == TestAndAdd {
		swept := a.sweptTick()
		if a.cells().AllIn(own, liveStamps(swept, now)) {
			return true
		} else if a.stillIn(swept) {
			break
		}
	}
	if !a.atomic {
		a.cells().Fill(own, stampOf(a.sweptTick()))
		return false
	}
	for _, i := range own {
		for done := false; !done; {
			old := a.cells().Peek(i)
			done = a.cells().FillAtomic(i, old, stampOf(a.sweptTick()))
		}
	}
	return false
}

// settled calls read with the stamps that are live at the tick now, until they still were afterwards.
func (a *Array) settled(now uint64, read func(live cells.Set)) {
	for done := false; !done; {
		swept := a.sweptTick()
		read(liveStamps(swept, now))
		done = a.stillIn(swept)
	}
}

func (stamps) doRun(a *Array, op Op, r *Run) {
	if op == Contains {
		a.settled(r.Now, func(live cells.Set) {
			if live == 0 {
				clear(r.Out)
			} else {
				a.allCellsIn(a, r, live)
			}
		})
		return
	}
	a.catchUp(r.Now)
	a.eachKey(r, func(i int, own []uint64) {
		if present := a.stamp(op, own, r.Now); op != Add {
			r.Out[i] = present
		}
	})
}

func (stamps) marks(a *Array, room bitarray.Words, start int, now uint64) bitarray.Words {
	a.settled(now, func(live cells.Set) { a.marksOf(room, start, live) })
	return room
}

// Copy copies the words from start on, so that they are right beside an earlier value of swept.
// No one else may be using dst. Writers may have moved so far on that their stamps would read as
// dead beside that value, and each live cell then gets the stamp of its slice.
func (a *Array) Copy(dst bitarray.Words, start int, asOf uint64) {
	a.settled(0, func(live cells.Set) {
		a.Words[start:].CopyTo(dst)
		if a.kind.Expires() && SliceOf(a.sweptTick()) > SliceOf(asOf)+slicesAhead {
			matcher := live.Matcher()
			for i, word := range dst {
				dst[i] = matcher.Marks(word) * stampOf(asOf)
			}
		}
	})
}

// Equal compares two arrays of one kind. It leaves out dead cells, which one may have swept
// before the other.
func (a *Array) Equal(other *Array, now uint64) bool {
	if same := a.Same(other.Shape); !same || !a.kind.Expires() {
		return same && a.Words.Equal(other.Words)
	}
	return a.cells().Equal(new(liveStamps(a.sweptTick(), now).Matcher()), other.cells(), new(liveStamps(other.sweptTick(), now).Matcher()))
}
