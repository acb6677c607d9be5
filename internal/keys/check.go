package keys

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/errs"
)

// These are the batches whose description can be wrong. Package ohbf says what
// each one means.

// WideHashKeys describes external hashes of the given number of lanes.
func WideHashKeys(hashes []uint64, lanes int) (Batch, error) {
	if err := CheckLanes(lanes); err != nil {
		return Batch{}, err
	}
	if len(hashes)%lanes != 0 {
		return Batch{}, errs.Invalid("%d words are not a whole number of %d-lane hashes", len(hashes), lanes)
	}
	return Batch{Kind: Hashes, N: len(hashes) / lanes, Words: hashes, Width: lanes}, nil
}

// MaxLanes is the most 64-bit lanes that an external hash has.
const MaxLanes = 64

// CheckLanes refuses an external hash that is empty or too wide.
func CheckLanes(lanes int) error {
	if lanes < 1 || lanes > MaxLanes {
		return errs.Invalid("a hash has from 1 to %d lanes, not %d", MaxLanes, lanes)
	}
	return nil
}

// FixedKeys describes keys of width bytes each.
func FixedKeys(data []byte, width int) (Batch, error) {
	if width < 1 {
		return Batch{}, errs.Invalid("width is %d; it must be at least 1", width)
	}
	if len(data)%width != 0 {
		return Batch{}, errs.Invalid("%d bytes are not a whole number of keys of width %d", len(data), width)
	}
	return Batch{Kind: Fixed, N: len(data) / width, Data: data, Width: width}, nil
}

// PackedKeys describes keys that lie between offsets.
func PackedKeys[Offset ~int | ~int32 | ~int64 | ~uint32 | ~uint64](data []byte, offsets []Offset) (Batch, error) {
	var previous Offset
	for i, offset := range offsets {
		if offset < previous {
			return Batch{}, errs.Invalid("offsets run backwards: offset %d is %d, after %d", i, offset, previous)
		}
		previous = offset
	}
	if uint64(previous) > uint64(len(data)) {
		return Batch{}, errs.Invalid("offsets are out of bounds: the last is %d, and data has %d bytes", previous, len(data))
	}
	batch := Batch{N: max(0, len(offsets)-1), Data: data}
	if first := unsafe.Pointer(unsafe.SliceData(offsets)); unsafe.Sizeof(previous) == 4 {
		batch.Kind, batch.Offsets32 = Packed32, unsafe.Slice((*uint32)(first), len(offsets))
	} else {
		batch.Kind, batch.Words = Packed64, unsafe.Slice((*uint64)(first), len(offsets))
	}
	return batch, nil
}
