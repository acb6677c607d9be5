package ohbf

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Filter is a Bloom filter in either layout. It must not be copied; see
// [Filter.Clone]. The zero value is only good for [Filter.UnmarshalBinary] and
// [Filter.ReadFrom].
type Filter struct {
	_ [0]sync.Mutex // makes go vet report copies, and the type not comparable
	_ [0]func()
	state
}

// state is derived from region, which holds all that a filter is: the header
// and bits, laid out as in its file, and then the tally. The region is freed
// once unreachable, so methods that touch it end with runtime.KeepAlive.
type state struct {
	// Single calls on a blocked XXH3 filter go straight to these kernels, if they
	// are ready. A concurrent filter has them for lookups only.
	quickRead, quickWrite blocked.Vector

	xxh   xxh.Hasher
	blake *blake.Hasher

	blocked     *blocked.Array
	partitioned *partitioned.Array

	tally tally
	locks *keyLocks // nil unless concurrent

	shape  shape
	words  bitarray.Words
	region *memory.Region // nil once closed
}

// New makes an empty filter that holds capacity keys at a false-positive rate.
// More keys can be added, at a rising rate.
func New(capacity uint64, rate float64, options ...Option) (*Filter, error) {
	o := settle(options)
	s, err := o.plan(capacity, rate)
	if err != nil {
		return nil, err
	}
	return o.allocate(s)
}

// FromSizes makes an empty filter with the given partition sizes: from 1 to 64
// pairwise coprime numbers, each at least 2. For the blocked layout they add up
// to at most 512, and [WithBlocks] is required.
func FromSizes(sizes []uint64, options ...Option) (*Filter, error) {
	o := settle(options)
	s := o.shape()
	s.sizes = sizes
	if err := s.validate(); err != nil {
		return nil, err
	}
	return o.allocate(s)
}

// memorySize is the size of the region for a filter of this shape.
func (o settings) memorySize(s shape) uint64 {
	return wholeLines(s.fileSize()) + tallySize(o.concurrent)
}

func (o settings) allocate(s shape) (*Filter, error) {
	region, err := memory.Alloc(o.memorySize(s))
	if err != nil {
		return nil, failure(ErrOutOfMemory, "cannot allocate %d bytes: %w", o.memorySize(s), err)
	}
	copy(region.Bytes, encodeHeader(s, 0))
	return assemble(s, region, o.concurrent), nil
}

func assemble(s shape, region *memory.Region, concurrent bool) *Filter {
	s.sizes = slices.Clone(s.sizes)
	f := &Filter{state: state{
		tally:  newTally(region.Bytes[wholeLines(s.fileSize()):]),
		shape:  s,
		words:  bitarray.Over(region.Bytes[s.headerSize() : s.fileSize()-checksumSize]),
		region: region,
	}}
	if concurrent {
		f.locks = new(keyLocks)
	}
	switch s.hash {
	case XXH3:
		f.xxh = xxh.New(s.seed)
	case BLAKE2b:
		size, _ := s.digest()
		f.blake = blake.New(size, s.seed)
	}
	if s.layout == Blocked {
		f.blocked = blocked.New(f.words, s.sizes)
	} else {
		f.partitioned = new(partitioned.NewTables(s.sizes).Over(f.words))
	}
	if s.layout == Blocked && s.hash == XXH3 {
		if f.quickRead = f.blocked.Vector; !concurrent {
			f.quickWrite = f.quickRead
		}
	}
	return f
}

// Close frees the filter's memory, after which any other use panics. It may be
// called twice, or never: the garbage collector frees a forgotten filter.
// The error is always nil.
func (f *Filter) Close() error {
	if f != nil && f.region != nil {
		f.region.Release()
		f.state = state{}
	}
	return nil
}

// open returns the shape of a filter that must not be closed.
func (f *Filter) open() *shape {
	if f.region == nil {
		panic(invalid("the filter is closed, or was never made"))
	}
	return &f.shape
}

// Layout returns the filter's layout.
func (f *Filter) Layout() Layout { return f.open().layout }

// Hash returns the filter's hash.
func (f *Filter) Hash() Hash { return f.open().hash }

// Seed returns the hash's seed, or 0.
func (f *Filter) Seed() uint64 { return f.open().seed }

// Sizes returns a copy of the partitions' sizes, in bits.
func (f *Filter) Sizes() []uint64 { return slices.Clone(f.open().sizes) }

// BlockCount returns the number of blocks, or 0 for the partitioned layout.
func (f *Filter) BlockCount() uint64 { return f.open().blocks }

// BitCount returns the length of the bit array.
func (f *Filter) BitCount() uint64 { return f.open().bitCount() }

// DigestSize returns the bytes of hash that a key gets, or 0 for [External].
func (f *Filter) DigestSize() int {
	size, _ := f.open().digest()
	return size
}

// DigestCapped reports that the product of the sizes is too great for BLAKE2b's
// 64 bytes to bound the bias of the positions at 2^-64. The filter still works.
func (f *Filter) DigestCapped() bool {
	_, capped := f.open().digest()
	return capped
}

// IsConcurrent reports whether the filter was made with [Concurrent].
func (f *Filter) IsConcurrent() bool {
	f.open()
	return f.locks != nil
}

// Bits returns a reader of the bit array as it is at the time of each read.
// Bit i is bit i%8 of byte i/8.
func (f *Filter) Bits() *io.SectionReader {
	return io.NewSectionReader(bitsReader{f}, 0, int64(f.open().byteCount()))
}

// bitsReader relies on its SectionReader to keep reads in range.
type bitsReader struct{ f *Filter }

func (r bitsReader) ReadAt(dst []byte, offset int64) (int, error) {
	r.f.open()
	r.f.words.Read(dst, uint64(offset))
	runtime.KeepAlive(r.f)
	return len(dst), nil
}

// String describes the filter, leaving out its seed.
func (f *Filter) String() string {
	if f.region == nil {
		return "ohbf.Filter(closed)"
	}
	return fmt.Sprintf("ohbf.Filter(%v, %v, k=%d, bits=%d, len=%d)",
		f.shape.layout, f.shape.hash, len(f.shape.sizes), f.BitCount(), f.Len())
}
