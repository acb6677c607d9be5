package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/shape"
)

type partitionedLayout struct{ *partitioned.Tables }

func newPartitioned(sizes []uint64) layout { return partitionedLayout{partitioned.NewTables(sizes)} }

func (l partitionedLayout) lanes() int { return keys.MaxLanes }

func (l partitionedLayout) positions(dst, hashes []uint64, _ shape.Shape, n int) {
	l.Bits(dst, hashes, len(hashes)/n)
}

func (partitionedLayout) rate(s shape.Shape, marks Marks) float64 {
	rate, start := 1.0, uint64(0)
	for _, size := range s.Sizes {
		rate *= float64(marks.Count(start, start+size)) / float64(size)
		start += size
	}
	return rate
}

func (l partitionedLayout) bits(a Array) Probe { return &partitionedBits{l.Over(a.Words), a.Atomic} }

type partitionedBits struct {
	partitioned.Array
	atomic bool
}

func (p *partitionedBits) Do(op Op, hash []uint64, _ uint64) (present bool) {
	switch {
	case op == Contains:
		return p.Contains(hash)
	case p.atomic:
		if present = op == TestAndAdd && p.Contains(hash); !present {
			p.AddAtomic(hash)
		}
	case op == Add:
		p.Add(hash)
	default:
		return p.TestAndAdd(hash)
	}
	return present
}

func (p *partitionedBits) DoRun(op Op, r *Run) {
	switch {
	case op == Contains:
		p.ContainsMany(r.Hashes, r.Lanes, r.Out)
	case op == TestAndAdd:
		p.TestAndAddMany(r.Hashes, r.Lanes, r.Out)
	case p.atomic:
		p.AddManyAtomic(r.Hashes, r.Lanes)
	default:
		p.AddMany(r.Hashes, r.Lanes)
	}
}

// Prefetch has nothing to do: this probe prefetches within each run.
func (p *partitionedBits) Prefetch(*Run) {}

func (p *partitionedBits) RunLimits() (hashes, lanes int) { return partitioned.Run, keys.MaxLanes }

func (p *partitionedBits) Marks(room bitarray.Words, start int, _ uint64) bitarray.Words {
	return p.Words()[start:][:len(room)]
}

// Parts is ByParts's.
func (p *partitionedBits) Parts(n int) []func(Op, *Run) {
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
