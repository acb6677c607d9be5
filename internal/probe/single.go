package probe

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/shape"
)

// These are the calls for one hash. They need no runtime, and so choose by switches.

// Cells is room for the positions of one key.
type Cells = [shape.MaxK]uint64

// WantsRoom reports whether calls need that, or gain by it. Otherwise they may be given nil.
func (a *Array) WantsRoom() bool {
	return a.kind != shape.Plain || a.partitioned != nil && (a.atomic || a.partitioned.WantsRoom())
}

// ReadsInPlace reports whether a lookup may be given nil, whatever a write wants.
func (a *Array) ReadsInPlace() bool { return a.blocked != nil || !a.WantsRoom() }

// Do does an operation on one hash, and reports whether it was present.
func (a *Array) Do(op Op, hash []uint64, now uint64) bool {
	var room *Cells
	if a.WantsRoom() {
		room = new(Cells)
	}
	if op == Contains {
		return a.Has(hash, now, room)
	} else if a.IsDue(now) {
		a.catchUp(now)
	}
	return a.Write(op, hash, now, room)
}

// Has is Do for a lookup, without the runtime.
//
//direct:nosplit
func (a *Array) Has(hash []uint64, now uint64, room *Cells) bool {
	first := *unsafe.SliceData(hash)
	switch {
	case a.kind == shape.Plain && a.BlocksPerKey == 1:
		return a.blocked.Has(a.Words, 0, a.arrayBlocks, first)
	case a.kind == shape.Plain && a.blocked == nil:
		return a.partitioned.Contains(a.Words, hash, (*partitioned.Indexes)(unsafe.Pointer(room)))
	case a.kind == shape.Plain:
		return a.hasInBlocks(first)
	case a.kind == shape.Counting && a.BlocksPerKey == 1:
		return a.blocked.AllCellsIn(a.cells(), first, a.arrayBlocks, 0, cells.NonZero)
	}
	var own []uint64 // a lookup in blocks reads each cell as soon as it knows where that lies
	if a.blocked == nil {
		own = room[:min(uint(len(a.Sizes)), shape.MaxK)]
		a.partitioned.BitsOfOne(own, hash)
	}
	if a.kind == shape.Counting {
		return a.allIn(own, first, cells.NonZero)
	}
	return a.isLive(own, first, now)
}

// Write is Do for any other operation, without the runtime, once IsDue has allowed it.
//
//direct:nosplit
func (a *Array) Write(op Op, hash []uint64, now uint64, room *Cells) bool {
	switch plain, indexes := a.kind == shape.Plain, (*partitioned.Indexes)(unsafe.Pointer(room)); {
	case plain && a.blocked != nil:
		return a.writeInBlocks(op, *unsafe.SliceData(hash))
	case plain && a.atomic:
		if op == TestAndAdd && a.partitioned.Contains(a.Words, hash, indexes) {
			return true
		}
		a.partitioned.AddAtomic(a.Words, hash, indexes)
		return false
	case plain && op == Add:
		a.partitioned.Add(a.Words, hash)
		return false
	case plain:
		return a.partitioned.TestAndAdd(a.Words, hash)
	case a.kind == shape.Counting:
		return a.count(op, a.Positions(room, hash))
	}
	return a.stamp(op, a.Positions(room, hash), now)
}

// Positions returns a hash's positions, counted from the start of the array. It writes them to room.
//
//direct:nosplit
func (a *Array) Positions(room *Cells, hash []uint64) []uint64 {
	if a.blocked != nil {
		a.positionsInBlocks(room[:], 0, *unsafe.SliceData(hash))
	} else {
		a.partitioned.BitsOfOne(room[:], hash)
	}
	return room[:min(uint(a.PositionsPerKey()), shape.MaxK)]
}

// allIn reports whether all a hash's cells hold values of a set. In blocks, it needs no positions.
//
//direct:nosplit
func (a *Array) allIn(own []uint64, hash uint64, set cells.Set) bool {
	if own != nil {
		return a.cells().AllIn(own, set)
	}
	present := a.blocked.AllCellsIn(a.cells(), hash, a.arrayBlocks, 0, set)
	for i := uint64(1); i < a.BlocksPerKey && present; i++ {
		hash = mix(hash)
		present = a.blocked.AllCellsIn(a.cells(), hash, a.arrayBlocks, i*a.arrayBlocks*shape.BlockBits, set)
	}
	return present
}
