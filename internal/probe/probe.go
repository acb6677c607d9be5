// Package probe reads and writes the positions that hashes have in one array. A probe
// takes no lock, and allocates nothing once it is made.
//
// A layout says where the positions are, and a kind what each holds. A new one of either is a
// file here, and a row in one of the tables below.
package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/memo"
	"github.com/ohbf/ohbf/internal/shape"
)

var layouts = [...]func(sizes []uint64) layout{
	shape.Partitioned: newPartitioned,
	shape.Blocked:     newBlocked,
}

var kinds = [...]func(Array) Probe{
	shape.Plain:    newBits,
	shape.Counting: newCounts,
	shape.Expiring: newStamps,
}

// Op is what a call does with each key.
type Op uint8

// The operations. Only a kind that counts has Remove.
const (
	Add Op = iota
	Contains
	TestAndAdd
	Remove
)

// Answers reports whether the operation gives an answer for each key: whether it was there.
func (op Op) Answers() bool { return op != Add }

// Array is the memory that a probe works on.
type Array struct {
	shape.Shape
	Words bitarray.Words
	Swept *uint64 // for stamps: see timeline.go
	// Atomic says that writers work at the same time. Their test-and-adds and removes of one
	// key must still take turns, which is for the caller to see to.
	Atomic bool
}

// Probe works on one array. Its methods must not keep their arguments: see package borrow.
// Only stamps use now, the time in ticks.
type Probe interface {
	// Do does an operation on one hash.
	Do(op Op, hash []uint64, now uint64) (present bool)
	// DoRun is Do for each hash of a run, in order. On an atomic array it only adds and looks up.
	DoRun(op Op, r *Run)
	// Prefetch comes before the first run of a batch. Each run then names the next.
	Prefetch(first *Run)
	// RunLimits returns the most hashes in a run, and the most lanes of a hash that it uses.
	RunLimits() (hashes, lanes int)
	// Marks returns a bit for each position that is set, from position 64*start on. It gives as
	// many words as room has, and may use room for them.
	Marks(room bitarray.Words, start int, now uint64) bitarray.Words
}

// New returns the probe of an array.
func New(kind shape.Kind, a Array) Probe { return kinds[kind](a) }

// layout is what a layout has worked out from one list of sizes. Arrays share it.
type layout interface {
	// bits returns the probe of an array of bits.
	bits(a Array) Probe
	// lanes returns the most lanes of a hash that the layout uses.
	lanes() int
	// positions writes those of each of n hashes to dst, one key after another, counted from
	// the start of the array. It must not keep its arguments.
	positions(dst, hashes []uint64, s shape.Shape, n int)
	// rate returns the chance that a random hash finds all its positions marked.
	rate(s shape.Shape, marks Marks) float64
}

// cellReader looks keys up in an array of cells. A layout may be one, if it can do that faster
// than by way of their positions. It must not keep its arguments.
type cellReader interface {
	allIn(a cells.Array, s shape.Shape, hash []uint64, set cells.Set) bool
	allInRun(a cells.Array, s shape.Shape, r *Run, set cells.Set)
}

type layoutKey struct {
	*shape.Geometry
	level kernel.Level // tests make filters for each kernel in one process
}

var prepared memo.Table[layoutKey, layout]

func layoutOf(s shape.Shape) layout {
	key := layoutKey{s.Geometry, kernel.Active}
	l, seen := prepared.Get(key)
	if !seen {
		l = layouts[s.Layout](s.Sizes)
		prepared.Put(key, l)
	}
	return l
}

func newBits(a Array) Probe { return layoutOf(a.Shape).bits(a) }

// Positions returns a hash's positions, counted from the start of the array. It writes them to room.
func Positions(room *[shape.MaxK]uint64, s shape.Shape, hash []uint64) []uint64 {
	return positionsOf(layoutOf(s), room, s, hash)
}

// ByParts is a probe whose array several workers can write to at once, each to its own part. A
// part sees every hash, and its test-and-add answers for the positions that lie in it.
type ByParts interface {
	Parts(n int) []func(Op, *Run)
}

// ByBlocks is a probe that gives each hash one block, so workers can write to different blocks at once.
type ByBlocks interface {
	Probe
	Blocks() uint64
}
