// Package stage is one array of fixed size, its control words and its writers' turn. It knows
// nothing of growth or of files.
package stage

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
)

// Control is the words that say how a stage stands. Those of a filter's first stage also say how
// the filter stands. Zeros are a valid start. A shared file holds them as they lie here.
type Control struct {
	// Only writers use the first cache line, and all but the stripe only during their turn.
	Held uint64 // the new keys that the stage has taken
	Stripe
	Turn TurnLock
	// Extra is how many adds past its capacity the filter's len may reach, before the filter has
	// to tell new keys from repeats. It is Watching from then on.
	Extra uint64
	// Strain is 0 unless the filter has failed to grow. Then it is the rate, as a float's bits,
	// that the filter must be back under for the failure to be over.
	Strain uint64
	Room   uint64 // the new keys that the stage can take before it must be measured
	FullAt uint64 // one more than the slice of time in which it was found full, or 0

	// Readers use the second.
	Stages uint64 // in a shared file, how many are in use
	Swept  uint64 // see probe's timeline.go
	Clock  uint64 // a manual clock's time, in nanoseconds since 1970
	// The system's clock was found Skew ticks behind the filter, which had reached the tick Mark.
	Skew, Mark uint64
	_          [3]uint64
}

// ControlSize is the bytes that a Control takes.
const ControlSize = uint64(unsafe.Sizeof(Control{}))

// Watching is a value of Control.Extra.
const Watching = ^uint64(0)

// Place is where a stage lies.
type Place struct {
	shape.Shape
	Words   bitarray.Words
	Control *Control
	// These point into Control, except in a shared file of format 2.
	Held, Swept *uint64
	// Region is what to release with the stage. It is nil if the memory belongs to someone else.
	Region *memory.Region
}

// At returns the place of an array and a control area.
func At(s shape.Shape, array []byte, control *Control, region *memory.Region) Place {
	return Place{s, bitarray.Over(array), control, &control.Held, &control.Swept, region}
}

// Within returns the place of an array of size bytes that is followed by its control area.
func Within(s shape.Shape, memory []byte, size uint64, region *memory.Region) Place {
	return At(s, memory[:size], (*Control)(unsafe.Pointer(&memory[size])), region)
}

// Allocate returns the place of an empty stage, with a control area of so many stripes.
func Allocate(s shape.Shape, kind shape.Kind, stripes int, heap *memory.Heap) (Place, error) {
	size := kind.Bytes(s)
	control := max(ControlSize, uint64(stripes)*ControlSize-shape.LineSize) // a stripe uses only its first line
	region, err := memory.Alloc(size+control, heap)
	if err != nil {
		return Place{}, errs.New(errs.ErrOutOfMemory, "cannot allocate %d bytes: %w", size, err)
	}
	return Within(s, region.Bytes, size, region), nil
}

// Stage is an array with its control words.
type Stage struct {
	probe.Array
	Control *Control
	Held    *uint64
	Region  *memory.Region
	// FullWith is the keys that fill a stage that fills by count, and otherwise 0.
	FullWith uint64
}

// New returns the stage that lies in a place.
func New(p Place, kind shape.Kind, access Access) Stage {
	return Stage{Array: probe.New(p.Shape, kind, p.Words, p.Swept, access == Together), Control: p.Control, Held: p.Held, Region: p.Region}
}

// Place returns where the stage lies.
func (s *Stage) Place() Place { return Place{s.Shape, s.Words, s.Control, s.Held, s.Swept, s.Region} }

// narrow returns the run with only the lanes that the probe uses, and whether the probe can take
// it whole. The stages of one filter can differ in both.
func (s *Stage) narrow(r *probe.Run) (own probe.Run, fits bool) {
	length, lanes := s.RunLimits()
	own, n := *r, r.Len()
	own.Lanes = min(lanes, r.Lanes)
	own.Hashes = r.Hashes[:n*own.Lanes]
	return own, n <= length
}

// Prefetch is the probe's, for a run of any size.
func (s *Stage) Prefetch(op probe.Op, first *probe.Run) {
	if own, fits := s.narrow(first); fits {
		s.Array.Prefetch(op, borrow.Pointer(&own))
	}
}

// DoRun is the probe's, for a run of any size.
func (s *Stage) DoRun(op probe.Op, r *probe.Run) {
	if own, fits := s.narrow(r); fits {
		s.Array.DoRun(op, borrow.Pointer(&own))
	} else {
		s.doInPieces(op, borrow.Pointer(&own))
	}
}

func (s *Stage) doInPieces(op probe.Op, r *probe.Run) {
	var room [probe.MaxRunWords]uint64
	var list [probe.MaxRun]uint8
	var unwanted [probe.MaxRun]bool
	out := r.Out
	if !op.Answers() {
		out = unwanted[:]
	}
	length, _ := s.RunLimits()
	for start, n := 0, r.Len(); start < n; start += length {
		for i := range min(length, n-start) {
			list[i] = uint8(start + i)
		}
		piece := r.Pick(list[:min(length, n-start)], room[:], out[start:])
		s.Array.Prefetch(op, borrow.Pointer(&piece))
		s.Array.DoRun(op, borrow.Pointer(&piece))
	}
}
