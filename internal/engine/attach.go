package engine

import (
	"math"
	"unsafe"

	"github.com/ohbf/ohbf/internal/memory"
)

// In the child of a fork, a host's filters have lost their Go runtime and kept their
// regions. This file notes in a region what its header lacks, and finds it again.

// notes returns the spare words in the first line of a private filter's control area.
func (f *Filter) notes() *struct{ capacity, rate, metadata uint64 } {
	return (*struct{ capacity, rate, metadata uint64 })(unsafe.Add(unsafe.Pointer(f.tally.first), 8))
}

// noteTraits keeps the capacity and the rate, which a format 1 header has no room for.
func (f *Filter) noteTraits() {
	f.notes().capacity, f.notes().rate = f.traits.Capacity, math.Float64bits(f.traits.Rate)
}

// Region returns the memory that holds all of the filter's state.
func (f *Filter) Region() *memory.Region { return f.region }

// Attach returns the filter that lies in a region, which [Filter.Region] gave
// before a fork. The options must be those that [Filter.Options] gave.
func Attach(region *memory.Region, o *Options) (Filter, error) {
	if region.Source == memory.Borrowed {
		return View(region.Bytes, Options{Threads: o.Threads, Host: o.Host, SkipChecksum: true, anyHash: true})
	}
	d, _, err := decodeHeader(region.Bytes)
	if err != nil {
		return Filter{}, err
	}
	f := assemble(region, &d, o)
	if !d.Shared {
		f.traits.Capacity, f.traits.Rate = f.notes().capacity, math.Float64frombits(f.notes().rate)
		if block := f.notedMetadata(); block != nil {
			f.metadata = unsafe.Pointer(new(string(block[8:])))
		}
	}
	if c, grows := f.contents.(*chain); grows {
		count := uint64(1) // of a shared file's stages; it attaches the rest when it needs them
		if own, private := c.store.(ownStages); private {
			count = own.count()
		}
		if err := c.attachUpTo(count); err != nil {
			return Filter{}, err
		}
	}
	return f, nil
}
