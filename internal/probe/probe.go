// Package probe reads and writes the positions that hashes have in one array. A probe takes no
// lock and allocates nothing, and its calls for one hash need no Go runtime at all, so that C can
// make them directly: see capi/internal/prove.
//
// A layout says where the positions are, and a kind what each holds. A new one of either is a
// file here, a row in one of the tables below, and a case in single.go.
package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/memo"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/shape"
)

var layouts = [...]func(sizes []uint64) *tables{
	shape.Partitioned: newPartitioned,
	shape.Blocked:     newBlocked,
}

var kinds = [...]kind{
	shape.Plain:    plain{},
	shape.Counting: counts{},
	shape.Expiring: stamps{},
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

// Array is the probe of one array. Its methods keep none of their arguments: see package borrow.
// Only stamps use now, the time in ticks.
type Array struct {
	shape.Shape
	Words bitarray.Words
	Swept *uint64 // for stamps: see timeline.go

	*tables
	arrayBlocks uint64 // the blocks in each of a key's arrays
	kind        shape.Kind
	// atomic says that writers work at the same time. Their test-and-adds and removes of one
	// key must still take turns, which is for the caller to see to.
	atomic bool
}

// New returns the probe of an array.
func New(s shape.Shape, kind shape.Kind, words bitarray.Words, swept *uint64, atomic bool) Array {
	return Array{s, words, swept, tablesOf(s), s.Blocks / max(1, s.BlocksPerKey), kind, atomic}
}

// kind is how runs and whole arrays work, for one thing that a position can hold.
type kind interface {
	doRun(a *Array, op Op, r *Run)
	prefetch(a *Array, op Op, first *Run)
	longestRun(a *Array) int
	marks(a *Array, room bitarray.Words, start int, now uint64) bitarray.Words
}

// DoRun is Do for each hash of a run, in order. On an atomic array it only adds and looks up.
func (a *Array) DoRun(op Op, r *Run) { kinds[a.kind].doRun(a, op, r) }

// Prefetch comes before the first run of a batch. Each run then names the next.
func (a *Array) Prefetch(op Op, first *Run) { kinds[a.kind].prefetch(a, op, first) }

// RunLimits returns the most hashes in a run, and the most lanes of a hash that the array uses.
func (a *Array) RunLimits() (hashes, lanes int) { return kinds[a.kind].longestRun(a), a.lanes }

// ReadMarks returns a bit for each position that is set, from position 64*start on. It gives as
// many words as room has, and may use room for them.
func (a *Array) ReadMarks(room bitarray.Words, start int, now uint64) bitarray.Words {
	return kinds[a.kind].marks(a, room, start, now)
}

// tables is what a layout has worked out from one list of sizes. Arrays share it.
type tables struct {
	layout
	lanes, longestRun int // of a hash that it uses, and of bits that it takes

	// One of these is set, since single calls cannot go through an interface.
	blocked     *blocked.Tables
	partitioned *partitioned.Tables
}

// layout is how runs and whole arrays work, for one arrangement of the positions.
type layout interface {
	bitsRun(a *Array, op Op, r *Run)
	prefetchBits(a *Array, op Op, first *Run)
	// positions writes those of each of a run's hashes to dst, one key after another, counted
	// from the start of the array.
	positions(a *Array, dst []uint64, r *Run)
	// allCellsIn sets each answer to whether all the key's cells hold values of a set.
	allCellsIn(a *Array, r *Run, set cells.Set)
	// rate returns the chance that a random hash finds all its positions marked.
	rate(marks Marks) float64
}

type tablesKey struct {
	*shape.Geometry
	level kernel.Level // tests make filters for each kernel in one process
}

var prepared memo.Table[tablesKey, *tables]

func tablesOf(s shape.Shape) *tables {
	key := tablesKey{s.Geometry, kernel.Active}
	t, seen := prepared.Get(key)
	if !seen {
		t = layouts[s.Layout](s.Sizes)
		prepared.Put(key, t)
	}
	return t
}

// plain is the kind whose positions are bits. It leaves all its work to the layout.
type plain struct{}

func (plain) doRun(a *Array, op Op, r *Run)        { a.bitsRun(a, op, r) }
func (plain) prefetch(a *Array, op Op, first *Run) { a.prefetchBits(a, op, first) }
func (plain) longestRun(a *Array) int              { return a.longestRun }

func (plain) marks(a *Array, room bitarray.Words, start int, _ uint64) bitarray.Words {
	return a.Words[start:][:len(room)]
}
