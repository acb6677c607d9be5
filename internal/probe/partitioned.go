package probe

import (
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/shape"
)

type partitionedLayout struct{}

func newPartitioned(sizes []uint64) *tables {
	return &tables{layout: partitionedLayout{}, lanes: keys.MaxLanes, longestRun: partitioned.Run, partitioned: partitioned.NewTables(sizes)}
}

func (partitionedLayout) bitsRun(a *Array, op Op, r *Run) {
	switch p := a.partitioned.Over(a.Words); {
	case op == Contains:
		p.ContainsMany(r.Hashes, r.Lanes, r.Out)
	case op == TestAndAdd:
		p.TestAndAddMany(r.Hashes, r.Lanes, r.Out)
	case a.atomic:
		p.AddManyAtomic(r.Hashes, r.Lanes)
	default:
		p.AddMany(r.Hashes, r.Lanes)
	}
}

// prefetchBits has nothing to do: this layout prefetches within each run.
func (partitionedLayout) prefetchBits(*Array, Op, *Run) {}

func (partitionedLayout) positions(a *Array, dst []uint64, r *Run) {
	a.partitioned.Bits(dst, r.Hashes, r.Lanes)
}

func (partitionedLayout) allCellsIn(a *Array, r *Run, set cells.Set) {
	a.eachKey(r, func(i int, own []uint64) { r.Out[i] = a.cells().AllIn(own, set) })
}

func (partitionedLayout) rate(marks Marks) float64 {
	rate, start := 1.0, uint64(0)
	for _, size := range marks.Array.Sizes {
		rate *= float64(marks.Count(start, start+size)) / float64(size)
		start += size
	}
	return rate
}

// Parts divides a partitioned array of bits among n writers, or returns nil for any other. A
// part sees every hash, and its test-and-add answers for the positions that lie in it.
func (a *Array) Parts(n int) []func(Op, *Run) {
	if a.kind != shape.Plain || a.partitioned == nil {
		return nil
	}
	p := a.partitioned.Over(a.Words)
	parts := make([]func(Op, *Run), n)
	for i := range parts {
		part := p.Part(i, n)
		parts[i] = func(op Op, r *Run) {
			if op == Add {
				part.AddMany(r.Hashes, r.Lanes)
			} else {
				part.TestAndAddMany(r.Hashes, r.Lanes, r.Out)
			}
		}
	}
	return parts
}
