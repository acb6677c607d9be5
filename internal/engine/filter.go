package engine

import (
	"io"
	"runtime"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/memory"
)

// Filter is a Bloom filter. The zero value is a closed one.
//
// The garbage collector may release the storage of a Filter that is no longer
// reachable, so methods that touch it end with runtime.KeepAlive.
type Filter struct {
	direct blocked.Direct // a short cut through all three parts, where they allow one
	hasher hasher
	probe  probe
	storage
	shape   Shape
	takes   input
	threads uint16
}

// New makes an empty filter that holds capacity keys at a false-positive rate.
func New(capacity uint64, rate float64, o *Options) (Filter, error) {
	s, err := Plan(capacity, rate, o)
	if err != nil {
		return Filter{}, err
	}
	return newEmpty(s, o)
}

// FromSizes makes an empty filter with the given partition sizes.
func FromSizes(sizes []uint64, o *Options) (Filter, error) {
	asked := o.withDefaults()
	asked.sizes = sizes
	s, err := asked.shape()
	if err != nil {
		return Filter{}, err
	}
	return newEmpty(s, o)
}

func newEmpty(s Shape, o *Options) (Filter, error) {
	if err := o.check(); err != nil {
		return Filter{}, err
	}
	region, err := ownMemory(s, o)
	if err != nil {
		return Filter{}, err
	}
	encodeHeader(region.Bytes, s, 0)
	return assemble(region, s, o), nil
}

// Attach returns the filter that lies in a region, which [Filter.Region] gave
// before a fork. The options must be those that [Filter.Options] gave.
func Attach(region *memory.Region, o *Options) (Filter, error) {
	s, _, err := decodeHeader(region.Bytes)
	if err != nil {
		return Filter{}, err
	}
	return assemble(region, s, o), nil
}

// assemble chooses the three parts. Every filter comes from here.
func assemble(region *memory.Region, s Shape, o *Options) Filter {
	f := Filter{storage: storageOver(region, s, o), shape: s, takes: s.hash.takes(), threads: uint16(o.threads())}
	f.hasher = hashes[s.hash].newHasher(s.DigestSize(), s.seed)
	array := s.newProbe(f.words)
	f.probe = f.writer.probe(array, f.locks)
	f.direct = directFor(f.hasher, array, &f.storage)
	return f
}

// Close releases the filter's memory. A second call does nothing.
func (f *Filter) Close() {
	if !f.Closed() {
		f.region.Release()
		*f = Filter{}
	}
}

// Closed reports whether the filter has been closed, or was never made.
func (f *Filter) Closed() bool { return f.region == nil }

func (f *Filter) mustBeOpen() {
	if f.Closed() {
		panic(invalid("the filter is closed, or was never made"))
	}
}

// Shape returns the filter's parameters.
func (f *Filter) Shape() Shape {
	f.mustBeOpen()
	return f.shape
}

// Region returns the memory that holds all of the filter's state.
func (f *Filter) Region() *memory.Region { return f.region }

// Options returns the options that belong to this Filter, and not to its bits:
// those that a file does not keep. It leaves out the Host.
func (f *Filter) Options() Options {
	f.mustBeOpen()
	return Options{Concurrent: f.writer == manyWriters{}, Threads: Some(int(f.threads))}
}

// Bits returns a reader of the bit array as it is at the time of each read.
func (f *Filter) Bits() *io.SectionReader {
	return io.NewSectionReader(bitsReader{f}, 0, int64(f.Shape().ByteCount()))
}

// bitsReader relies on its SectionReader to keep reads in range.
type bitsReader struct{ f *Filter }

func (r bitsReader) ReadAt(dst []byte, offset int64) (int, error) {
	r.f.mustBeOpen()
	r.f.words.Read(dst, uint64(offset))
	runtime.KeepAlive(r.f)
	return len(dst), nil
}
