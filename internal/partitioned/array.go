// Package partitioned is the paper's layout: a hash h owns bit h mod m of each
// partition, and the partitions lie end to end.
package partitioned

import (
	"github.com/ohbf/ohbf/fastmod"
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/kernel"
)

// cachedBytes is the size up to which prefetching costs more than it saves.
const cachedBytes = 4 << 20

// Array probes a bit array. A hash is given as lanes, least significant first.
type Array struct {
	words bitarray.Words
	*Tables
}

// Tables is all that follows from the partitions' sizes. It never changes, so
// arrays with the same sizes share one.
type Tables struct {
	parts    []partition
	level    kernel.Level
	uncached bool // whether the array is too large to stay in the cache
}

type partition struct {
	size  *fastmod.Divisor
	start uint64
}

// NewTables prepares partitions of the given sizes, each at least 2.
func NewTables(sizes []uint64) *Tables {
	set, err := fastmod.NewSet(sizes)
	if err != nil {
		panic(err)
	}
	t := &Tables{parts: make([]partition, len(sizes)), level: kernel.Active}
	var start uint64
	for p, m := range sizes {
		t.parts[p] = partition{set.At(p), start}
		start += m
	}
	t.uncached = start > 8*cachedBytes
	return t
}

// Over lays the partitions over words.
func (t *Tables) Over(words bitarray.Words) Array { return Array{words, t} }

func (p partition) position(hash []uint64) uint64 {
	if len(hash) == 1 {
		return p.size.Mod(hash[0])
	}
	return p.size.ModWide(hash)
}

// Positions returns the hash's position within each partition.
func (a *Array) Positions(hash []uint64) []uint64 {
	positions := make([]uint64, len(a.parts))
	for i, p := range a.parts {
		positions[i] = p.position(hash)
	}
	return positions
}

// Add sets the hash's bits.
func (a *Array) Add(hash []uint64) {
	for _, p := range a.parts {
		a.words.Set(p.start + p.position(hash))
	}
}

// AddAtomic is Add for an array that others are using.
func (a *Array) AddAtomic(hash []uint64) {
	for _, p := range a.parts {
		a.words.SetAtomic(p.start + p.position(hash))
	}
}

// Contains reports whether all the hash's bits are set.
func (a *Array) Contains(hash []uint64) bool {
	for _, p := range a.parts {
		if a.words.Bit(p.start+p.position(hash)) == 0 {
			return false
		}
	}
	return true
}

// TestAndAdd is Contains, then Add.
func (a *Array) TestAndAdd(hash []uint64) bool {
	all := uint64(1)
	for _, p := range a.parts {
		bit := p.start + p.position(hash)
		all &= a.words.Bit(bit)
		a.words.Set(bit)
	}
	return all == 1
}

// CurrentRate returns the chance that a random hash finds all its bits set.
func (a *Array) CurrentRate() float64 {
	rate := 1.0
	for _, p := range a.parts {
		rate *= float64(a.words.Count(p.start, p.start+p.size.Value())) / float64(p.size.Value())
	}
	return rate
}
