package ohbf

import (
	"io"
	"sync"

	"github.com/ohbf/ohbf/internal/engine"
)

// Filter is a Bloom filter in either layout. It must not be copied; see
// [Filter.Clone]. The zero value is only good for [Filter.UnmarshalBinary],
// [Filter.UnmarshalText] and [Filter.ReadFrom].
type Filter struct {
	_ [0]sync.Mutex // makes go vet report copies, and the type not comparable
	_ [0]func()
	byValue
}

// New makes an empty filter that holds capacity keys at a false-positive rate.
// More keys can be added, at a rising rate.
func New(capacity uint64, rate float64, options ...Option) (*Filter, error) {
	return made(engine.New(capacity, rate, collect(options)))
}

// FromSizes makes an empty filter with the given partition sizes: from 1 to 64
// pairwise coprime numbers, each at least 2. For the blocked layout they add up
// to at most 512, and [WithBlocks] is required.
func FromSizes(sizes []uint64, options ...Option) (*Filter, error) {
	return made(engine.FromSizes(sizes, collect(options)))
}

func made(core engine.Filter, err error) (*Filter, error) {
	if err != nil {
		return nil, err
	}
	return &Filter{byValue: byValue{core}}, nil
}

// Close frees the filter's memory, after which any other use panics. It may be
// called twice, or never: the garbage collector frees a forgotten filter.
// The error is always nil.
func (f *Filter) Close() error {
	if f != nil {
		f.core.Close()
	}
	return nil
}

// Layout returns the filter's layout.
func (f *Filter) Layout() Layout { return Layout(f.core.Shape().Layout()) }

// Hash returns the filter's hash.
func (f *Filter) Hash() Hash { return Hash(f.core.Shape().Hash()) }

// Seed returns the hash's seed, or 0.
func (f *Filter) Seed() uint64 { return f.core.Shape().Seed() }

// Sizes returns a copy of the partitions' sizes, in bits.
func (f *Filter) Sizes() []uint64 { return f.core.Shape().Sizes() }

// BlockCount returns the number of blocks, or 0 for the partitioned layout.
func (f *Filter) BlockCount() uint64 { return f.core.Shape().Blocks() }

// BitCount returns the length of the bit array. Counting and expiring filters have four
// bits for each position, and a growing one has the arrays of all its stages.
func (f *Filter) BitCount() uint64 { return new(f.core.Describe()).BitCount() }

// DigestSize returns the bytes of hash that a key gets, or 0 for [External].
func (f *Filter) DigestSize() int { return new(f.core.Describe()).DigestSize() }

// DigestCapped reports that the product of the sizes is too great for BLAKE2b's
// 64 bytes to bound the bias of the positions at 2^-64. The filter still works.
func (f *Filter) DigestCapped() bool { return new(f.core.Describe()).DigestCapped() }

// IsConcurrent reports whether the filter was made with [Concurrent].
func (f *Filter) IsConcurrent() bool { return f.core.Options().Concurrent }

// Threads returns the most cores that one batch may use. See [WithThreads].
func (f *Filter) Threads() int { return f.core.Options().Threads.Or(1) }

// Bits returns a reader of the bit array as it is at the time of each read.
// Bit i is bit i%8 of byte i/8.
func (f *Filter) Bits() *io.SectionReader { return f.core.Bits() }
