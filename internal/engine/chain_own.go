package engine

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/memory"
)

// stageTableSize is the bytes of a growing filter's ownStages.
const stageTableSize = maxStages * 3 * 8

// ownStages gives each stage a region of its own. It is a table in the control area,
// with each region's address, size and source, where the child of a fork finds them.
type ownStages []uint64

func (t ownStages) create(earlier []*Filter, s Shape, o *Options) (Filter, error) {
	d := stageDescription(s)
	region, err := ownMemory(stageRegionSize(d), o)
	if err != nil {
		return Filter{}, err
	}
	encodeHeader(region.Bytes, d, 0)
	t.note(len(earlier), region)
	return assemble(region, d, o), nil
}

func (t ownStages) note(i int, region *memory.Region) {
	t[3*i+1], t[3*i+2] = uint64(len(region.Bytes)), uint64(region.Source)
	t[3*i] = uint64(uintptr(unsafe.Pointer(&region.Bytes[0]))) // last, for a fork at any moment
}

// count returns how many stages the table has.
func (t ownStages) count() (n uint64) {
	for n < maxStages && t[3*n] != 0 {
		n++
	}
	return n
}

func (t ownStages) attach(earlier []*Filter, o *Options) (Filter, error) {
	entry := t[3*len(earlier):]
	region := memory.Adopt(uintptr(entry[0]), uintptr(entry[1]), memory.Source(entry[2]), o.host().Heap)
	if region.Source == memory.Mapped {
		memory.Inherit()
	}
	return Attach(region, o)
}

func (ownStages) close() {}
