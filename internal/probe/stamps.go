package probe

import (
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// stamps writes the time in a key's cells. timeline.go explains the stamps, and sweep.go
// clears the dead ones.
type stamps struct {
	cellProbe
	swept *uint64
}

func newStamps(a Array) Probe { return &stamps{newCellProbe(a), a.Swept} }

// Timed is a probe whose words cannot be taken at face value, since time changes their meaning.
type Timed interface {
	// Copy copies the words from start on, so that they are right beside an earlier value of
	// swept. No one else may be using dst.
	Copy(dst bitarray.Words, start int, asOf uint64)
	// Equal compares the cells that are live at the tick now with those of a probe like this one.
	Equal(other Probe, now uint64) bool
}

func (p *stamps) sweptTick() uint64 { return atomic.LoadUint64(p.swept) }

func (p *stamps) stamp() uint64 { return stampOf(p.sweptTick()) }

// settled calls read with the stamps that are live at the tick now, until what it read meant
// what swept says, or it returns true. If a writer has moved on to another slice meanwhile, a
// renewed cell may have looked dead.
func (p *stamps) settled(now uint64, read func(live cells.Set) (found bool)) bool {
	for {
		swept := p.sweptTick()
		if read(liveStamps(swept, now)) {
			return true
		}
		if relaxed.Fence(); SliceOf(p.sweptTick()) == SliceOf(swept) {
			return false
		}
	}
}

// write renews a key's cells, unless a test-and-add finds it. The caller has brought the sweep
// up to its time.
func (p *stamps) write(op Op, own []uint64, now uint64) (present bool) {
	switch {
	case op == TestAndAdd && p.settled(now, func(live cells.Set) bool { return p.cells.AllIn(own, live) }):
		return true
	case p.atomic:
		p.cells.FillAtomic(own, p.stamp)
	default:
		p.cells.Fill(own, p.stamp())
	}
	return false
}

// Do does not read an array whose keys have all expired.
func (p *stamps) Do(op Op, hash []uint64, now uint64) bool {
	if op == Contains {
		return p.settled(now, func(live cells.Set) bool { return live != 0 && p.allIn(hash, live) })
	}
	p.catchUp(now)
	return p.write(op, p.cellsOf(new(keyCells), hash), now)
}

func (p *stamps) DoRun(op Op, r *Run) {
	if op == Contains {
		p.settled(r.Now, func(live cells.Set) bool {
			if live == 0 {
				clear(r.Out)
			} else {
				p.allInRun(r, live)
			}
			return false
		})
		return
	}
	p.catchUp(r.Now)
	p.eachKey(r, func(i int, own []uint64) {
		if present := p.write(op, own, r.Now); op != Add {
			r.Out[i] = present
		}
	})
}

func (p *stamps) Marks(room bitarray.Words, start int, now uint64) bitarray.Words {
	p.settled(now, func(live cells.Set) bool {
		p.marksOf(room, start, live)
		return false
	})
	return room
}

// Copy allows for writers that have moved so far on that their stamps would read as dead beside
// asOf. It then gives each live cell the stamp of asOf's own slice.
func (p *stamps) Copy(dst bitarray.Words, start int, asOf uint64) {
	p.settled(0, func(live cells.Set) bool {
		bitarray.Words(p.cells[start:]).CopyTo(dst)
		if SliceOf(p.sweptTick()) > SliceOf(asOf)+slicesAhead {
			matcher := live.Matcher()
			for i, word := range dst {
				dst[i] = matcher.Marks(word) * stampOf(asOf)
			}
		}
		return false
	})
}

// Equal leaves out dead cells, which one array may have swept before the other.
func (p *stamps) Equal(other Probe, now uint64) bool {
	q := other.(*stamps)
	return p.cells.Equal(new(liveStamps(p.sweptTick(), now).Matcher()), q.cells, new(liveStamps(q.sweptTick(), now).Matcher()))
}
