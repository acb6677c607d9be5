package shape

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ohbf/ohbf/internal/errs"
)

// The limits on a filter's metadata, in bytes, and on its len.
const (
	MaxMetadata = 64 << 10
	MaxLen      = math.MaxInt64
)

// Description is what a file's header says of a filter: all but its arrays.
type Description struct {
	Traits
	State
	Stages   []Stage // at least one
	Metadata string
	Format   int // the version of the format that holds the filter
}

// State is the numbers that change as a filter is used. Package stage's Control explains them.
type State struct {
	Len, Extra, Strain uint64
	Clock, Skew, Mark  uint64
}

// Stage is one of a filter's arrays, and how it stands.
type Stage struct {
	Shape
	Held, Room, Swept uint64
}

// First returns the shape of the first stage, which is the one that users see.
func (d *Description) First() Shape { return d.Stages[0].Shape }

// BitCount returns the length of the array. If there are several, each is rounded up to bytes.
func (d *Description) BitCount() uint64 {
	if len(d.Stages) == 1 && d.MadeAs() != Growing {
		return d.Kind.CellBits() * d.First().Positions()
	}
	return 8 * d.ByteCount()
}

// ByteCount is BitCount, rounded up to bytes.
func (d *Description) ByteCount() (count uint64) {
	for _, s := range d.Stages {
		count += d.Kind.ByteCount(s.Shape)
	}
	return count
}

// ExpectedRate predicts the false-positive rate from counts of keys alone. Where keys can leave,
// the counts say only how many there may be, so the result is the most that the rate may be.
func (d *Description) ExpectedRate() (rate float64) {
	for i, s := range d.Stages {
		keys := s.Held
		if len(d.Stages) == 1 && d.Growth != Strict {
			keys = d.Len
		}
		own := s.RateAfter(keys)
		if _, sized := d.Demand(i); !d.Kind.OnlyGains() && d.Growth != Fixed && d.Strain == 0 {
			own = min(own, firstCeiling*sized)
		}
		rate += (1 - rate) * own
	}
	return rate
}

// RateAtCapacity predicts the false-positive rate of a new filter once it is full.
func (d *Description) RateAtCapacity() float64 {
	keys, _ := d.Demand(0)
	return d.First().RateAfter(keys)
}

// AllowFor counts adds that were made while the arrays were being copied, after the filter was
// described. The copy may have those keys, and must not take itself for emptier than it is.
func (d *Description) AllowFor(adds uint64) {
	if adds == 0 {
		return
	}
	d.Len = min(d.Len+adds, MaxLen)
	newest := &d.Stages[len(d.Stages)-1]
	newest.Held = min(newest.Held+adds, MaxLen)
	for i := range d.Stages {
		d.Stages[i].Room = 0
	}
}

// CheckMetadata refuses metadata of a size past the limit.
func CheckMetadata(size int) error {
	if size > MaxMetadata {
		return errs.Invalid("the metadata has %d bytes; the limit is %d", size, MaxMetadata)
	}
	return nil
}

// Differences lists how two filters differ, each entry with a parameter and both values.
type Differences []string

// Compare notes a parameter if its two values differ.
func Compare[T comparable](found *Differences, name string, a, b T) {
	if a != b {
		*found = append(*found, fmt.Sprintf("%s %v against %v", name, a, b))
	}
}

// CompareSeeds is Compare without the values, which may be secret.
func CompareSeeds(found *Differences, a, b uint64) {
	if a != b {
		*found = append(*found, "another seed")
	}
}

func (d Differences) String() string { return strings.Join(d, "; ") }

// Differences lists what keeps two filters from holding the same keys in the same positions of
// their first stage.
func (d *Description) Differences(other *Description) (found Differences) {
	a, b := d.First(), other.First()
	Compare(&found, "kind", d.MadeAs(), other.MadeAs())
	if len(found) == 0 && (d.Growth == Strict || other.Growth == Strict) {
		Compare(&found, "growth", d.Growth, other.Growth)
	}
	Compare(&found, "ttl", d.TTL, other.TTL)
	Compare(&found, "manual clock", d.ManualClock, other.ManualClock)
	Compare(&found, "key format", d.Keys, other.Keys)
	Compare(&found, "layout", a.Layout, b.Layout)
	Compare(&found, "hash", d.Hash, other.Hash)
	if !a.Same(b) {
		if d.Capacity != 0 && other.Capacity != 0 { // which is what users chose
			Compare(&found, "capacity", d.Capacity, other.Capacity)
			Compare(&found, "rate", d.Rate, other.Rate)
		}
		if !slices.Equal(a.Sizes, b.Sizes) {
			Compare(&found, "sizes", fmt.Sprint(a.Sizes), fmt.Sprint(b.Sizes))
		}
		Compare(&found, "blocks", a.Blocks, b.Blocks)
		if a.Layout == b.Layout {
			Compare(&found, "blocks a key", a.BlocksPerKey, b.BlocksPerKey)
		}
	} else if d.Growth == Strict && other.Growth == Strict {
		found = append(found, d.ScheduleDifferences(&other.Traits)...)
	}
	CompareSeeds(&found, d.Seed, other.Seed)
	return found
}

// ScheduleDifferences lists what keeps two filters from adding the same stages.
func (t *Traits) ScheduleDifferences(other *Traits) (found Differences) {
	Compare(&found, "growth", t.Growth, other.Growth)
	if max(t.Capacity, leastStage) != max(other.Capacity, leastStage) {
		Compare(&found, "capacity", t.Capacity, other.Capacity)
	}
	Compare(&found, "rate", t.Rate, other.Rate)
	return found
}
