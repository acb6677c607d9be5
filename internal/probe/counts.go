package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
)

// counts keeps, in each cell, the number of adds that no remove has undone. A test-and-add counts
// a key that it finds too, so that removes pair with adds.
type counts struct{ inCells }

//direct:nosplit
func (a *Array) count(op Op, own []uint64) (present bool) {
	present = op != Add && a.cells().AllIn(own, cells.NonZero)
	switch {
	case op != Remove && a.atomic:
		a.cells().IncrementAtomic(own)
	case op != Remove:
		a.cells().Increment(own)
	case present && a.atomic:
		a.cells().DecrementAtomic(own)
	case present:
		a.cells().Decrement(own)
	}
	return present
}

func (counts) doRun(a *Array, op Op, r *Run) {
	switch {
	case op == Contains:
		a.allCellsIn(a, r, cells.NonZero)
	case op != Add:
		a.eachKey(r, func(i int, own []uint64) { r.Out[i] = a.count(op, own) })
	case a.atomic:
		a.eachKey(r, func(_ int, own []uint64) { a.cells().IncrementAtomic(own) })
	default:
		a.eachKey(r, func(_ int, own []uint64) { a.cells().Increment(own) })
	}
}

func (counts) marks(a *Array, room bitarray.Words, start int, _ uint64) bitarray.Words {
	return a.marksOf(room, start, cells.NonZero)
}
