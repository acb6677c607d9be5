package filter

import (
	"strings"
	"unsafe"

	"github.com/ohbf/ohbf/internal/shape"
)

// Inherit returns the filter that old was before a fork, for the child's new Go runtime. The
// parent's heap is still there to read, and nothing frees it any more. But its code, and so its
// interfaces, belong to the parent's runtime, and only plain values are taken from it.
//
// inheritStore gets the value that was behind the old filter's Store.
func Inherit(old *Filter, host *Host, inheritStore func(unsafe.Pointer) Store) (*Filter, error) {
	parts := Parts{Stripes: old.tally.Stripes(), InUse: old.inUse, Locks: old.writers.Locks}
	for _, s := range old.all() {
		place := s.Place()
		var err error
		if place.Shape, err = shape.New(s.Layout, s.Sizes, s.Blocks, s.BlocksPerKey); err != nil {
			return nil, err
		}
		place.Region = s.Region.Inherit(&host.Heap)
		parts.Places = append(parts.Places, place)
	}
	if old.traits.Shared {
		parts.Store = inheritStore((*[2]unsafe.Pointer)(unsafe.Pointer(&old.store))[1])
	}
	d := shape.Description{Traits: old.traits, Metadata: strings.Clone(old.Metadata()), Stages: []shape.Stage{{Shape: parts.Places[0].Shape}}}
	f := Assemble(&d, parts, &Options{Access: Some(old.writers.Access), Threads: Some(int(old.threads)), Host: host})
	f.countInFile = old.countInFile
	return f, nil
}

// CountInherited counts the mappings of a filter from before a fork, whether or not it is used again.
func (f *Filter) CountInherited() {
	for _, s := range f.all() {
		s.Region.CountInherited()
	}
}
