package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/shape"
)

// cellProbe is what counts and stamps share. Each position is a 4-bit cell, and a key is present
// when all its cells hold values from some set.
type cellProbe struct {
	cells  cells.Array
	shape  shape.Shape
	layout layout
	reader cellReader // or nil
	atomic bool
}

func newCellProbe(a Array) cellProbe {
	p := cellProbe{cells: cells.Array(a.Words), shape: a.Shape, layout: layoutOf(a.Shape), atomic: a.Atomic}
	p.reader, _ = p.layout.(cellReader)
	return p
}

// keyCells is room for the cells of one key.
type keyCells = [shape.MaxK]uint64

func (p *cellProbe) cellsOf(room *keyCells, hash []uint64) []uint64 {
	return positionsOf(p.layout, room, p.shape, hash)
}

func (p *cellProbe) allIn(hash []uint64, set cells.Set) bool {
	if p.reader != nil {
		return p.reader.allIn(p.cells, p.shape, hash, set)
	}
	return p.cells.AllIn(p.cellsOf(new(keyCells), hash), set)
}

func (p *cellProbe) allInRun(r *Run, set cells.Set) {
	if p.reader != nil {
		p.reader.allInRun(p.cells, p.shape, r, set)
	} else {
		p.eachKey(r, func(i int, own []uint64) { r.Out[i] = p.cells.AllIn(own, set) })
	}
}

// runCells is room for the cells of a run.
const runCells = 1024

func (p *cellProbe) RunLimits() (hashes, lanes int) {
	return min(128, runCells/p.shape.PositionsPerKey()&^15), p.layout.lanes()
}

// Prefetch has nothing to do: this probe prefetches within each run.
func (p *cellProbe) Prefetch(*Run) {}

// eachKey calls visit with the cells of each key of a run, in order. It fetches
// them a few keys ahead.
func (p *cellProbe) eachKey(r *Run, visit func(i int, own []uint64)) {
	const step, ahead = 4, 8 // in keys
	var room [runCells]uint64
	n, k := r.Len(), p.shape.PositionsPerKey()
	all := borrow.Slice(room[:n*k])
	p.layout.positions(all, r.Hashes, p.shape, n)
	p.cells.Prefetch(all[:min(ahead, n)*k])
	for i := range n {
		if i%step == 0 && i+ahead < n {
			p.cells.Prefetch(all[(i+ahead)*k : min(i+ahead+step, n)*k])
		}
		visit(i, all[i*k:][:k])
	}
}

// marksOf is Marks for the cells that hold a value of the set.
func (p *cellProbe) marksOf(room bitarray.Words, start int, set cells.Set) bitarray.Words {
	from, matcher := p.cells[min(cells.Bits*start, len(p.cells)):], set.Matcher()
	from.Flatten(room, &matcher)
	clear(room[min(len(from)/cells.Bits, len(room)):]) // the last line of marks can outrun the cells
	return room
}
