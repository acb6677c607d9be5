// Package partitioned is the paper's layout: a hash h owns bit h mod m of each
// partition, and the partitions lie end to end.
package partitioned

import (
	"math/bits"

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
	vectors  vectorTable // the partitions again, laid out for vector kernels
	level    kernel.Level
	uncached bool // whether the array is too large to stay in the cache
}

// partition is a stretch of the array in which every hash owns one bit.
type partition struct {
	size  *fastmod.Divisor
	start uint64 // the index of its first bit
	// The size and 2^64/size again, where the kernels can read them.
	modulus, reciprocal uint64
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
		reciprocal, _ := bits.Div64(1, 0, m)
		t.parts[p] = partition{set.At(p), start, m, reciprocal}
		start += m
	}
	t.vectors = newVectorTable(t.parts, t.level)
	t.uncached = start > 8*cachedBytes
	return t
}

// Over lays the partitions over words.
func (t *Tables) Over(words bitarray.Words) Array { return Array{words, t} }
