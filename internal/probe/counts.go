package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
)

// counts keeps, in each cell, the number of adds that no remove has undone. A test-and-add counts
// a key that it finds too, so that removes pair with adds.
type counts struct{ cellProbe }

func newCounts(a Array) Probe { return &counts{newCellProbe(a)} }

func (p *counts) write(op Op, own []uint64) (present bool) {
	present = op != Add && p.cells.AllIn(own, cells.NonZero)
	switch {
	case op != Remove && p.atomic:
		p.cells.IncrementAtomic(own)
	case op != Remove:
		p.cells.Increment(own)
	case present && p.atomic:
		p.cells.DecrementAtomic(own)
	case present:
		p.cells.Decrement(own)
	}
	return present
}

func (p *counts) Do(op Op, hash []uint64, _ uint64) bool {
	if op == Contains {
		return p.allIn(hash, cells.NonZero)
	}
	return p.write(op, p.cellsOf(new(keyCells), hash))
}

func (p *counts) DoRun(op Op, r *Run) {
	switch {
	case op == Contains:
		p.allInRun(r, cells.NonZero)
	case op != Add:
		p.eachKey(r, func(i int, own []uint64) { r.Out[i] = p.write(op, own) })
	case p.atomic:
		p.eachKey(r, func(_ int, own []uint64) { p.cells.IncrementAtomic(own) })
	default:
		p.eachKey(r, func(_ int, own []uint64) { p.cells.Increment(own) })
	}
}

func (p *counts) Marks(room bitarray.Words, start int, _ uint64) bitarray.Words {
	return p.marksOf(room, start, cells.NonZero)
}
