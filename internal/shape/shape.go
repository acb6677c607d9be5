// Package shape is the sizes, rates and headers of filters, as plain values. It knows nothing
// of memory.
package shape

import (
	"fmt"
	"math"
	"slices"

	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/memo"
)

// Layout is an arrangement of a stage's positions, by the number that files store.
type Layout uint8

// The layouts.
const (
	Partitioned Layout = 1
	Blocked     Layout = 2
)

var layouts = [256]layout{
	Partitioned: partitioned{},
	Blocked:     blocked{},
}

// layout knows how to size and check one arrangement.
type layout interface {
	name() string
	defaultHash() hashing.Hash
	// choose sizes a stage for a need that is valid in itself.
	choose(n need) (Shape, error)
	// check applies the layout's own limits.
	check(s Shape) error
	// span returns the positions in a block. A layout without blocks is all one block.
	span(sum uint64) uint64
	// rate predicts the false-positive rate after n distinct keys.
	rate(s Shape, n uint64) float64
	// digestSize returns the bytes of hash that a key's positions need.
	digestSize(sizes []uint64) int
}

// Known reports whether there is such a layout.
func (l Layout) Known() bool { return layouts[l] != nil }

// DefaultHash returns the hash that goes with a known layout.
func (l Layout) DefaultHash() hashing.Hash { return layouts[l].defaultHash() }

func (l Layout) String() string {
	if !l.Known() {
		return fmt.Sprintf("Layout(%d)", uint8(l))
	}
	return layouts[l].name()
}

// Shape decides which positions a hash has in one stage. It is always valid.
type Shape struct {
	*Geometry
	Blocks uint64 // 0 when partitioned
	// BlocksPerKey cuts the blocks into so many equal arrays, in each of which a key has one
	// block. It is 0 when partitioned.
	BlocksPerKey uint64
}

// New checks a shape that a caller or a file states.
func New(layout Layout, sizes []uint64, blocks, blocksPerKey uint64) (Shape, error) {
	g, err := geometryOf(layout, sizes)
	if err != nil {
		return Shape{}, err
	}
	s := Shape{g, blocks, blocksPerKey}
	return s, layouts[layout].check(s)
}

// need is what a stage must hold.
type need struct {
	layout Layout
	keys   uint64
	rate   float64
	// oneBlockFrom is the lowest rate for which a blocked stage gives a key only one block.
	oneBlockFrom float64
}

// chosen spares the search for sizes, which takes far longer than the rest of making a small filter.
var chosen memo.Table[need, Shape]

func (n need) shape() (Shape, error) {
	if s, seen := chosen.Get(n); seen {
		return s, nil
	}
	s, err := layouts[n.layout].choose(n)
	if err == nil {
		chosen.Put(n, s)
	}
	return s, err
}

// Same reports whether two shapes give every hash the same positions.
func (s Shape) Same(other Shape) bool {
	return s.Layout == other.Layout && s.Blocks == other.Blocks && s.BlocksPerKey == other.BlocksPerKey &&
		slices.Equal(s.Sizes, other.Sizes)
}

// Span returns the positions in a block. The partitioned layout is all one block.
func (s Shape) Span() uint64 { return layouts[s.Layout].span(s.Sum) }

// Positions returns the number of positions in the stage: its bits, or its cells.
func (s Shape) Positions() uint64 { return max(1, s.Blocks) * s.Span() }

// UsablePositions leaves out those of a block that no partition covers.
func (s Shape) UsablePositions() uint64 { return max(1, s.Blocks) * s.Sum }

// PositionsPerKey returns how many positions a key sets.
func (s Shape) PositionsPerKey() int { return len(s.Sizes) * int(max(1, s.BlocksPerKey)) }

// RateAfter predicts the false-positive rate after n distinct keys.
func (s Shape) RateAfter(n uint64) float64 { return layouts[s.Layout].rate(s, n) }

// KeysThatSet returns the number of distinct keys that is expected to set this many positions.
func (s Shape) KeysThatSet(ones uint64) float64 {
	if ones >= s.UsablePositions() {
		return math.Inf(1)
	}
	// Solve for the n that is expected to leave this many positions of one array clear. That
	// number is convex in n, so Newton's method climbs to it from below.
	arrays := float64(max(1, s.BlocksPerKey))
	zeros, copies := float64(s.UsablePositions()-ones)/arrays, float64(max(1, s.Blocks))/arrays
	var n float64
	for {
		var expected, slope float64
		for _, size := range s.Sizes {
			positions := copies * float64(size)
			decay := math.Log1p(-1 / positions)
			left := positions * math.Exp(n*decay)
			expected, slope = expected+left, slope+left*decay
		}
		step := (zeros - expected) / slope
		if step <= 1e-12*n {
			return n
		}
		n += step
	}
}
