package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Shape is everything that decides which bits a key sets. It is always valid.
type Shape struct {
	*geometry
	hash   Hash
	seed   uint64
	blocks uint64 // 0 when partitioned
}

// parameters is a shape as a caller or a file states it, which may not be valid.
type parameters struct {
	layout Layout
	hash   Hash
	seed   uint64
	sizes  []uint64
	blocks uint64
}

func (p parameters) shape() (Shape, error) {
	if err := p.checkChoices(); err != nil {
		return Shape{}, err
	}
	g, err := geometryOf(p.layout, p.sizes)
	if err != nil {
		return Shape{}, err
	}
	return Shape{g, p.hash, p.seed, p.blocks}, layouts[p.layout].checkBlocks(p.blocks)
}

// checkChoices checks the parameters that do not depend on the filter's size.
func (p parameters) checkChoices() error {
	switch {
	case !p.layout.known():
		return invalid("unknown layout %d", p.layout)
	case !p.hash.known():
		return invalid("unknown hash %d", p.hash)
	case p.hash.takes() == takesHashes && p.seed != 0:
		return invalid("an external hash takes no seed")
	}
	return nil
}

// differences lists how two filters differ.
type differences []string

func (d *differences) note(name string, a, b any) {
	*d = append(*d, fmt.Sprintf("%s %v against %v", name, a, b))
}

func (d *differences) noteIf(differ bool, name string, a, b any) {
	if differ {
		d.note(name, a, b)
	}
}

func (d differences) String() string { return strings.Join(d, "; ") }

// differences leaves out the seeds' values, which may be secret.
func (p parameters) differences(q parameters) (found differences) {
	found.noteIf(p.layout != q.layout, "layout", p.layout, q.layout)
	found.noteIf(p.hash != q.hash, "hash", p.hash, q.hash)
	if !slices.Equal(p.sizes, q.sizes) { // noteIf would put these on the heap every time
		found.note("sizes", p.sizes, q.sizes)
	}
	if p.blocks != q.blocks {
		found.note("blocks", p.blocks, q.blocks)
	}
	if p.seed != q.seed {
		found = append(found, "another seed")
	}
	return found
}

func (s Shape) parameters() parameters {
	return parameters{s.layout, s.hash, s.seed, s.sizes, s.blocks}
}

// Layout returns the arrangement of the bits.
func (s Shape) Layout() Layout { return s.layout }

// Hash returns the hash function.
func (s Shape) Hash() Hash { return s.hash }

// Seed returns the hash's seed, or 0.
func (s Shape) Seed() uint64 { return s.seed }

// Sizes returns a copy of the partitions' sizes.
func (s Shape) Sizes() []uint64 { return slices.Clone(s.sizes) }

// Blocks returns the number of blocks, or 0 for the partitioned layout.
func (s Shape) Blocks() uint64 { return s.blocks }

// positions returns the number of positions in the array: its bits, or its cells.
func (s Shape) positions() uint64 { return layouts[s.layout].bitCount(s.sum, s.blocks) }

// blockSpan returns the positions in a block. The partitioned layout is all one block.
func (s Shape) blockSpan() uint64 { return layouts[s.layout].bitCount(s.sum, 1) }

// usablePositions leaves out those of a block that no partition covers.
func (s Shape) usablePositions() uint64 { return max(1, s.blocks) * s.sum }

// rateAfter predicts the false-positive rate after n distinct keys.
func (s Shape) rateAfter(n uint64) float64 { return layouts[s.layout].rate(s.sizes, s.blocks, n) }
