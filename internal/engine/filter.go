package engine

import (
	"io"
	"runtime"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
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
	contents contents

	shape    Shape
	traits   Traits
	metadata unsafe.Pointer // to a string, or nil; atomic.Pointer would forbid returning a Filter

	takes      input
	access     access
	digestSize uint8
	threads    uint16
}

// New makes an empty filter that holds capacity keys at a false-positive rate.
func New(capacity uint64, rate float64, o *Options) (Filter, error) {
	d, err := Plan(capacity, rate, o)
	if err != nil {
		return Filter{}, err
	}
	return newFresh(&d, o)
}

// FromSizes makes an empty filter with the given partition sizes.
func FromSizes(sizes []uint64, o *Options) (Filter, error) {
	asked := o.withDefaults()
	asked.sizes = sizes
	s, err := asked.shape()
	if err != nil {
		return Filter{}, err
	}
	d, err := o.describe(s, 0, 0)
	if err != nil {
		return Filter{}, err
	}
	return newFresh(&d, o)
}

// newFresh makes a filter that has no history.
func newFresh(d *Description, o *Options) (Filter, error) {
	if d.Kind == Expiring && !d.ManualClock {
		d.swept = tickAt(wallClock(), d.TTL) // or its first write would sweep it whole
	}
	f, err := newEmpty(d, o)
	if c, grows := f.contents.(*chain); grows {
		if err = c.use(0, d.Shape); err != nil {
			f.Close()
		}
	}
	return f, err
}

// newEmpty makes a filter in memory of its own. A growing one has no stage yet.
func newEmpty(d *Description, o *Options) (Filter, error) {
	region, err := ownMemory(regionSize(d, o), o)
	if err != nil {
		return Filter{}, err
	}
	encodeHeader(region.Bytes, d, 0)
	f := assemble(region, d, o)
	f.contents.restore(borrow(d))
	f.noteTraits()
	return f, nil
}

// assemble chooses the parts. Every filter comes from here.
func assemble(region *memory.Region, d *Description, o *Options) Filter {
	if o.Host == nil {
		region.ReleaseWhenForgotten()
	}
	c := controlOf(region, d, o)
	f := Filter{
		hasher: hashes[d.hash].newHasher(d.DigestSize(), d.seed),
		storage: storage{
			region: region, words: bitarray.Over(region.Bytes[d.headerSize():d.checksumOffset()]),
			tally: tallyOver(c.tally),
		},
		shape: d.Shape, traits: d.Traits,
		takes: d.hash.takes(), access: o.access(), digestSize: uint8(d.DigestSize()), threads: uint16(o.threads()),
	}
	if d.Metadata != "" {
		f.metadata = unsafe.Pointer(new(d.Metadata))
	}
	f.chooseKind(c, o)
	return f
}

// Close releases the filter's memory. A second call does nothing.
func (f *Filter) Close() {
	if f.Closed() {
		return
	}
	if c, grows := f.contents.(*chain); grows {
		c.close()
	}
	f.region.Release()
	*f = Filter{}
}

// Closed reports whether the filter has been closed, or was never made.
func (f *Filter) Closed() bool { return f.region == nil }

func (f *Filter) mustBeOpen() {
	if f.Closed() {
		panic(invalid("the filter is closed, or was never made"))
	}
}

// Shape returns the parameters that decide which bits a key sets.
func (f *Filter) Shape() Shape {
	f.mustBeOpen()
	return f.shape
}

// Traits returns what the filter was asked to be.
func (f *Filter) Traits() Traits {
	f.mustBeOpen()
	return f.traits
}

// Describe returns how the filter stands now.
func (f *Filter) Describe() Description {
	d := Description{Shape: f.Shape(), Traits: f.traits, Metadata: f.Metadata()}
	f.contents.describe(borrow(&d))
	runtime.KeepAlive(f)
	return d
}

// Options returns the options that belong to this Filter, and not to its bits:
// those that a file does not keep. It leaves out the Host.
func (f *Filter) Options() Options {
	f.mustBeOpen()
	o := Options{Concurrent: f.access == byMany, ReadOnly: f.access == byNone, Threads: Some(int(f.threads))}
	if c, grows := f.contents.(*chain); grows && f.traits.Shared {
		o.File = c.store.(*fileStages).file
	}
	return o
}

// Bits returns a reader of the array as it is at the time of each read. For a growing
// filter that is the arrays of the stages that it has now, one after another.
func (f *Filter) Bits() *io.SectionReader {
	f.mustBeOpen()
	r := bitsReader{f, f.stages()}
	if r.arrays == nil {
		r.arrays = []*Filter{f}
	}
	var size uint64
	for _, array := range r.arrays {
		size += array.arrayBytes()
	}
	return io.NewSectionReader(r, 0, int64(size))
}

func (f *Filter) arrayBytes() uint64 {
	return (kinds[f.traits.Kind].cellBits*f.shape.positions() + 7) / 8
}

// bitsReader relies on its SectionReader to keep reads in range.
type bitsReader struct {
	f      *Filter
	arrays []*Filter
}

func (r bitsReader) ReadAt(dst []byte, offset int64) (int, error) {
	r.f.mustBeOpen()
	rest, skip := dst, uint64(offset)
	for _, array := range r.arrays {
		if size := array.arrayBytes(); skip >= size {
			skip -= size
		} else {
			n := min(uint64(len(rest)), size-skip)
			array.words.Read(rest[:n], skip)
			rest, skip = rest[n:], 0
		}
	}
	runtime.KeepAlive(r.f)
	return len(dst), nil
}
