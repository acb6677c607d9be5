package engine

import (
	"math"
	"time"
)

// MaxMetadata is the limit on a filter's metadata, in bytes.
const MaxMetadata = 64 << 10

// MinTTL is the shortest time that an expiring filter can keep keys for.
const MinTTL = time.Millisecond

// Traits is what a filter was asked to be, besides its shape. It never changes.
type Traits struct {
	Kind        Kind
	ManualClock bool
	Shared      bool    // whether it lives in a file that processes share
	Capacity    uint64  // 0 if unknown
	Rate        float64 // 0 if unknown
	TTL         time.Duration
}

// Description is what a file's header says of a filter: all but its bits and its
// len. A growing filter's Shape is that of its first stage.
type Description struct {
	Shape
	Traits
	Metadata string

	Clock uint64 // a manual clock's time, in nanoseconds since 1970
	swept uint64 // an expiring filter's tick: see timeline

	// A growing filter's stages, and their totals of array and of file, in bytes.
	Stages                 int
	stageArrays, stageFile uint64
}

func (t Traits) checkTraits() error {
	switch expiring := t.Kind == Expiring; {
	case !t.Kind.known():
		return invalid("unknown kind %d", t.Kind)
	case t.Kind == Growing && t.Capacity == 0:
		return invalid("a growing filter needs a capacity and a rate, not sizes")
	case (t.Capacity != 0 || math.Float64bits(t.Rate) != 0) && !(t.Capacity > 0 && t.Rate > 0 && t.Rate < 1):
		return invalid("capacity %d and rate %v are not valid together", t.Capacity, t.Rate)
	case expiring && t.TTL < MinTTL:
		return invalid("ttl is %v; it must be at least %v", t.TTL, MinTTL)
	case !expiring && (t.TTL != 0 || t.ManualClock):
		return invalid("a ttl and a manual clock are for an expiring filter, and this one is %v", t.Kind)
	}
	return nil
}

func checkMetadata(size int) error {
	if size > MaxMetadata {
		return invalid("the metadata has %d bytes; the limit is %d", size, MaxMetadata)
	}
	return nil
}

// ownBits is the length of the filter's own array. A growing filter has none.
func (d *Description) ownBits() uint64 { return kinds[d.Kind].cellBits * d.positions() }

// BitCount returns the length of the array, or of all the stages' arrays when each
// is rounded up to bytes.
func (d *Description) BitCount() uint64 { return d.ownBits() + 8*d.stageArrays }

// ByteCount is BitCount, rounded up to bytes.
func (d *Description) ByteCount() uint64 { return (d.BitCount() + 7) / 8 }

// DigestSize returns the bytes of hash that a key gets. A growing filter cannot
// know what its later stages will need, and takes all that the hash has.
func (d *Description) DigestSize() int {
	if d.Kind == Growing {
		return hashes[d.hash].digestLimit
	}
	return min(d.digestNeed, hashes[d.hash].digestLimit)
}

// DigestCapped reports that the hash would give a longer digest if it had one.
func (d *Description) DigestCapped() bool {
	return hashes[d.hash].adjustable && d.DigestSize() < d.digestNeed
}

// RateAt predicts the false-positive rate at a len, from the header alone. An expiring
// filter's len only grows, so its traffic is taken to be within capacity. A growing
// filter's stages each hold their share of the rate.
func (d *Description) RateAt(length uint64) float64 {
	switch {
	case d.Kind == Growing && d.Stages > 1:
		return d.Rate * (1 - math.Pow(shareDecay, float64(d.Stages)))
	case d.Kind == Growing || d.Kind == Expiring && d.Capacity > 0:
		return d.rateAfter(min(length, d.sizedFor()))
	}
	return d.rateAfter(length)
}

// RateAtCapacity predicts the false-positive rate of a new filter once it is full.
func (d *Description) RateAtCapacity() float64 { return d.rateAfter(d.sizedFor()) }

// sizedFor returns the number of keys that the shape was chosen to hold.
func (t Traits) sizedFor() uint64 {
	capacity, _ := kinds[t.Kind].demand(t.Capacity, t.Rate)
	return capacity
}

// addStage counts a stage of a growing filter.
func (d *Description) addStage(s Shape) {
	stage := stageDescription(s)
	d.Stages++
	d.stageArrays += stage.ByteCount()
	d.stageFile += wholeLines(stage.FileSize())
}

// differences lists what keeps two filters from holding the same keys in the same
// bits, or is empty.
func (d *Description) differences(other *Description) string {
	found := d.parameters().differences(other.parameters())
	found.noteIf(d.Kind != other.Kind, "kind", d.Kind, other.Kind)
	found.noteIf(d.TTL != other.TTL, "ttl", d.TTL, other.TTL)
	found.noteIf(d.ManualClock != other.ManualClock, "manual clock", d.ManualClock, other.ManualClock)
	if d.Kind == Growing && other.Kind == Growing { // where they decide the later stages
		found.noteIf(d.sizedFor() != other.sizedFor(), "capacity", d.Capacity, other.Capacity)
		found.noteIf(d.Rate != other.Rate, "rate", d.Rate, other.Rate)
	}
	return found.String()
}
