package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/cells"
)

// inCells is what counts and stamps share. Each position is a 4-bit cell, and a key is present
// when all its cells hold values from some set.
type inCells struct{}

func (a *Array) cells() cells.Array { return cells.Array(a.Words) }

// runCells is room for the cells of a run.
const runCells = 1024

func (inCells) longestRun(a *Array) int { return min(128, runCells/a.PositionsPerKey()&^15) }

// prefetch has nothing to do: cells are prefetched within each run.
func (inCells) prefetch(*Array, Op, *Run) {}

// eachKey calls visit with the cells of each key of a run, in order. It fetches
// them a few keys ahead.
func (a *Array) eachKey(r *Run, visit func(i int, own []uint64)) {
	const step, ahead = 4, 8 // in keys
	var room [runCells]uint64
	n, k := r.Len(), a.PositionsPerKey()
	all := borrow.Slice(room[:n*k])
	a.positions(a, all, r)
	a.cells().Prefetch(all[:min(ahead, n)*k])
	for i := range n {
		if i%step == 0 && i+ahead < n {
			a.cells().Prefetch(all[(i+ahead)*k : min(i+ahead+step, n)*k])
		}
		visit(i, all[i*k:][:k])
	}
}

// marksOf is ReadMarks for the cells that hold a value of the set.
func (a *Array) marksOf(room bitarray.Words, start int, set cells.Set) bitarray.Words {
	from, matcher := a.cells()[min(cells.Bits*start, len(a.cells())):], set.Matcher()
	from.Flatten(room, &matcher)
	clear(room[min(len(from)/cells.Bits, len(room)):]) // the last line of marks can outrun the cells
	return room
}
