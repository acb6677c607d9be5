package engine

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
)

// Layout is an arrangement of the bits, by the number that files store.
type Layout uint8

// The layouts.
const (
	Partitioned Layout = 1
	Blocked     Layout = 2
)

// layouts holds each layout, by its number.
var layouts = [256]layout{
	Partitioned: partitionedLayout{},
	Blocked:     blockedLayout{},
}

func (l Layout) known() bool { return layouts[l] != nil }

func (l Layout) String() string {
	if !l.known() {
		return fmt.Sprintf("Layout(%d)", uint8(l))
	}
	return layouts[l].name()
}

// layout knows how to size, check and probe one arrangement of the bits.
type layout interface {
	name() string
	defaultHash() Hash

	// choose sizes a filter, for a capacity and a rate that are valid in themselves.
	choose(capacity uint64, rate float64) (sizes []uint64, blocks uint64, err error)
	// checkSum and checkBlocks apply the layout's limits, on the sum of the sizes
	// and on the number of blocks.
	checkSum(sum uint64) error
	checkBlocks(blocks uint64) error

	bitCount(sum, blocks uint64) uint64
	// rate predicts the false-positive rate after n distinct keys.
	rate(sizes []uint64, blocks, n uint64) float64
	// digestSize returns the bytes of hash that a key's positions need.
	digestSize(sizes []uint64) int

	// leastRate is the lowest rate that choose accepts, and lanes the most lanes of a
	// hash that the layout uses.
	leastRate() float64
	lanes() int

	// prepare works out the tables for valid sizes.
	prepare(sizes []uint64) tables
}

// tables is what a layout has worked out from one list of sizes. Filters share it.
type tables interface {
	// probe returns the probe of an array of bits.
	probe(words bitarray.Words) arrayProbe
	// bits writes the k positions of each of n hashes to dst, one key after another,
	// counted from the start of the array. It must not keep its arguments.
	bits(dst, hashes []uint64, blocks uint64, n int)
}

// cellReader looks keys up in an array of cells. Tables may be one, if they can do
// that faster than by way of their bits. It must not keep its arguments.
type cellReader interface {
	allIn(a cells.Array, hash []uint64, set cells.Set) bool
	allInRun(a cells.Array, r *run, set cells.Set)
}
