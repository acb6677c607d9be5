package shape

import (
	"fmt"
	"math"
	"time"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
)

// Kind says what a position holds, by the number that files store.
type Kind uint8

// The kinds.
const (
	Plain    Kind = 1
	Counting Kind = 2
	Expiring Kind = 3
)

// Growing is what users call a plain filter with strict growth. No stage has this kind.
const Growing Kind = 4

var kinds = [256]struct {
	name            string
	cellBits        uint64
	counts, expires bool
}{
	Plain:    {name: "plain", cellBits: 1},
	Counting: {name: "counting", cellBits: 4, counts: true},
	Expiring: {name: "expiring", cellBits: 4, expires: true},
	Growing:  {name: "growing"},
}

// Known reports whether a stage can be of this kind.
func (k Kind) Known() bool { return k.CellBits() != 0 }

// CellBits returns the bits that a position takes.
func (k Kind) CellBits() uint64 { return kinds[k].cellBits }

// Counts reports whether every add leaves a trace, which a remove can undo.
func (k Kind) Counts() bool { return kinds[k].counts }

// Expires reports whether keys go as time passes, unless an add renews them.
func (k Kind) Expires() bool { return kinds[k].expires }

// OnlyGains reports whether a key, once added, is there for good.
func (k Kind) OnlyGains() bool { return !k.Counts() && !k.Expires() }

// ByteCount returns the size of a stage's array, rounded up to bytes.
func (k Kind) ByteCount(s Shape) uint64 { return (k.CellBits()*s.Positions() + 7) / 8 }

// Bytes returns the same, in whole cache lines.
func (k Kind) Bytes(s Shape) uint64 { return WholeLines(k.ByteCount(s)) }

func (k Kind) String() string {
	if kinds[k].name == "" {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kinds[k].name
}

// An expiring filter cuts its ttl into slices, and keeps a key for one slice more than the ttl.
const (
	SlicesInTTL = 8
	minTTL      = time.Millisecond
)

// Traits is what a filter was asked to be. It never changes.
type Traits struct {
	Hash        hashing.Hash
	Kind        Kind
	Growth      Growth
	Keys        keyformat.Format
	ManualClock bool
	Shared      bool // whether it lives in a file that processes share
	Seed        uint64
	Capacity    uint64  // 0 if unknown
	Rate        float64 // 0 if unknown
	TTL         time.Duration
}

// MadeAs returns the kind that users know the filter by.
func (t *Traits) MadeAs() Kind {
	if t.Kind == Plain && t.Growth == Strict {
		return Growing
	}
	return t.Kind
}

// Check returns why no filter can have these traits, or nil.
func (t *Traits) Check() error {
	switch {
	case !t.Hash.Known():
		return errs.Invalid("unknown hash %d", t.Hash)
	case t.Hash == hashing.External && t.Seed != 0:
		return errs.Invalid("an external hash takes no seed")
	case t.Hash == hashing.External && t.Keys != keyformat.Format{}:
		return errs.Invalid("a filter with an external hash is given no texts, so it cannot have the key format %v", t.Keys)
	case !t.Kind.Known():
		return errs.Invalid("unknown kind %d", t.Kind)
	case t.Growth != Fixed && t.Capacity == 0:
		return errs.Invalid("a growing filter needs a capacity and a rate, not sizes")
	case (t.Capacity != 0 || math.Float64bits(t.Rate) != 0) && !(t.Capacity > 0 && t.Rate > 0 && t.Rate < 1):
		return errs.Invalid("capacity %d and rate %v are not valid together", t.Capacity, t.Rate)
	case t.Kind.Expires() && t.TTL < minTTL:
		return errs.Invalid("ttl is %v; it must be at least %v", t.TTL, minTTL)
	case !t.Kind.Expires() && (t.TTL != 0 || t.ManualClock):
		return errs.Invalid("a ttl and a manual clock are for an expiring filter, and this one is %v", t.MadeAs())
	}
	return t.Keys.Check()
}

// DigestSize returns the bytes of hash that a key gets, in every stage of a filter whose
// first has this shape. With strict growth that is all that the hash has.
func (t *Traits) DigestSize(first Shape) int {
	if t.Growth == Strict {
		return t.Hash.DigestSize(math.MaxInt)
	}
	return t.Hash.DigestSize(first.digestNeed)
}

// DigestCapped reports that the hash would give a longer digest if it had one.
func (t *Traits) DigestCapped(first Shape) bool {
	return t.Hash.Adjustable() && t.DigestSize(first) < first.digestNeed
}

// CollisionRate returns the chance that a key has the same hash as one of n others, which no
// stage can make up for. It is worth counting only where the filter uses 64 bits of hash.
func (t *Traits) CollisionRate(layout Layout, n float64) float64 {
	if layout == Blocked || t.Hash.DigestSize(math.MaxInt) == 8 {
		return math.Ldexp(n, -64)
	}
	return 0
}
