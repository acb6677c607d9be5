package engine

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
)

// Kind says what a filter can do besides add and look up, by the number that files store.
type Kind uint8

// The kinds.
const (
	Plain    Kind = 1
	Counting Kind = 2
	Expiring Kind = 3
	Growing  Kind = 4
)

// kinds describes each kind, by its number.
var kinds = [256]struct {
	name      string
	cellBits  uint64 // of each position in its own array
	stateSize uint64 // the bytes that it needs in the control area
	// demand returns what the shape must hold, given what the filter must.
	demand func(capacity uint64, rate float64) (uint64, float64)
}{
	Plain:    {"plain", 1, 0, sameDemand},
	Counting: {"counting", cells.Bits, 0, sameDemand},
	Expiring: {"expiring", cells.Bits, lineSize, expiringDemand},
	Growing:  {"growing", 0, lineSize + stageTableSize, firstStageDemand},
}

func sameDemand(capacity uint64, rate float64) (uint64, float64) { return capacity, rate }

func (k Kind) known() bool { return kinds[k].name != "" }

func (k Kind) String() string {
	if !k.known() {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kinds[k].name
}

// chooseKind gives a filter that has its hasher and storage the rest of its parts.
func (f *Filter) chooseKind(c control, o *Options) {
	switch f.traits.Kind {
	case Plain:
		array := f.shape.tables.probe(f.words)
		f.probe, f.contents = f.access.writer().probe(array, c.locks), plainContents{}
		f.direct = directFor(f, array, c.locks)
	case Counting:
		p := &countingProbe{newCellProbe(f, c)}
		f.probe, f.contents = p, p
	case Expiring:
		p := newExpiringProbe(f, c)
		f.probe, f.contents = p, p
	case Growing:
		p := newChain(f, c, o)
		f.probe, f.contents = p, p
	}
}

// contents is a kind's way to work on a whole filter.
type contents interface {
	// describe adds the state that changes, and restore takes it from a description.
	describe(d *Description)
	restore(d *Description)
	// read copies the words from start on, as they were when d described the filter
	// or later. No one else may be using dst.
	read(f *Filter, d *Description, dst bitarray.Words, start int)
	// equal compares filters whose descriptions do not differ.
	equal(f, other *Filter) bool
	clear(f *Filter)

	// fill returns how many positions are set, and how many there are.
	fill(f *Filter) (set, all uint64)
	approxCount(f *Filter) float64
	// expectedRate predicts the false-positive rate from counts of keys alone.
	expectedRate(f *Filter) float64
}

// plainContents is the contents of an array of bits. Other kinds embed it, and
// replace what they do differently.
type plainContents struct{}

func (plainContents) describe(*Description) {}
func (plainContents) restore(*Description)  {}

func (plainContents) read(f *Filter, _ *Description, dst bitarray.Words, start int) {
	f.words[start:].CopyTo(dst)
}

func (plainContents) equal(f, other *Filter) bool { return f.words.Equal(other.words) }

func (plainContents) clear(f *Filter) { f.access.writer().clear(f.words) }

func (plainContents) fill(f *Filter) (set, all uint64) {
	return f.words.Count(0, f.shape.positions()), f.shape.usablePositions()
}

func (plainContents) approxCount(f *Filter) float64 {
	set, _ := f.contents.fill(f)
	return f.shape.keysThatSet(set)
}

func (plainContents) expectedRate(f *Filter) float64 {
	return (&Description{Shape: f.shape, Traits: f.traits}).RateAt(f.Len())
}

// lacks is the error for an operation that a filter's kind does not have.
func (f *Filter) lacks(operation, wayOut string) error {
	return failure(ErrWrongKind, "this filter is %v, and cannot %s; %s", f.traits.Kind, operation, wayOut)
}
