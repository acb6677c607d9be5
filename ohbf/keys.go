package ohbf

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/keys"
)

// Keys is a batch of keys, for the Many methods. It refers to the caller's
// memory, which must not change during a call. The zero value has no keys.
type Keys struct{ batch keys.Batch }

// Len returns the number of keys.
func (k Keys) Len() int { return k.batch.N }

// ByteKeys is a batch of byte strings.
func ByteKeys(list [][]byte) Keys {
	return Keys{keys.Batch{Kind: keys.Slices, N: len(list), Slices: list}}
}

// StringKeys is a batch of strings.
func StringKeys(list []string) Keys {
	return Keys{keys.Batch{Kind: keys.Strings, N: len(list), Strings: list}}
}

// Uint64Keys is a batch of integers.
func Uint64Keys(list []uint64) Keys {
	return Keys{keys.Batch{Kind: keys.Integers, N: len(list), Words: list}}
}

// HashKeys is a batch of 64-bit hashes, for a filter with an [External] hash.
func HashKeys(hashes []uint64) Keys {
	return Keys{keys.Batch{Kind: keys.Hashes, N: len(hashes), Words: hashes, Width: 1}}
}

// WideHashKeys is [HashKeys] for hashes of 1 to 64 lanes, one hash after
// another, each with its least significant lane first.
func WideHashKeys(hashes []uint64, lanes int) (Keys, error) {
	if err := checkLanes(lanes); err != nil {
		return Keys{}, err
	}
	if len(hashes)%lanes != 0 {
		return Keys{}, invalid("%d words are not a whole number of %d-lane hashes", len(hashes), lanes)
	}
	return Keys{keys.Batch{Kind: keys.Hashes, N: len(hashes) / lanes, Words: hashes, Width: lanes}}, nil
}

// FixedKeys is a batch of keys of width bytes each, laid end to end.
func FixedKeys(data []byte, width int) (Keys, error) {
	if width < 1 {
		return Keys{}, invalid("width is %d; it must be at least 1", width)
	}
	if len(data)%width != 0 {
		return Keys{}, invalid("%d bytes are not a whole number of keys of width %d", len(data), width)
	}
	return Keys{keys.Batch{Kind: keys.Fixed, N: len(data) / width, Data: data, Width: width}}, nil
}

// PackedKeys is a batch in which key i is data[offsets[i]:offsets[i+1]], as in
// an Arrow column. Offsets must not decrease or lie outside data.
func PackedKeys[Offset ~int | ~int32 | ~int64 | ~uint32 | ~uint64](data []byte, offsets []Offset) (Keys, error) {
	var previous Offset
	for i, offset := range offsets {
		if offset < previous {
			return Keys{}, invalid("offsets run backwards: offset %d is %d, after %d", i, offset, previous)
		}
		previous = offset
	}
	if uint64(previous) > uint64(len(data)) {
		return Keys{}, invalid("offsets are out of bounds: the last is %d, and data has %d bytes", previous, len(data))
	}
	batch := keys.Batch{N: max(0, len(offsets)-1), Data: data}
	if first := unsafe.Pointer(unsafe.SliceData(offsets)); unsafe.Sizeof(previous) == 4 {
		batch.Kind, batch.Offsets32 = keys.Packed32, unsafe.Slice((*uint32)(first), len(offsets))
	} else {
		batch.Kind, batch.Words = keys.Packed64, unsafe.Slice((*uint64)(first), len(offsets))
	}
	return Keys{batch}, nil
}
