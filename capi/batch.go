package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/ohbf"
)

type operation uint8

const (
	opAdd operation = iota
	opContains
	opTestAndAdd
)

// piece is how many keys are described at a time, for the kinds that package
// ohbf has no constructor for. Their bytes are not copied.
const piece = 1024

// batch applies one operation to the keys that it is fed.
type batch struct {
	filter *ohbf.Filter
	op     operation
	out    []bool
}

func (b batch) run(address keysIn, out boolsOut) {
	k := *one[ohbf_keys](address, "keys")
	if k.count >= maxBytes {
		refuse("keys has the impossible count %d", k.count)
	}
	if b.op != opAdd {
		b.out = array[bool](out, k.count, "out")
	}
	switch k.kind {
	case OHBF_KEYS_U64:
		b.feed(ohbf.Uint64Keys(array[uint64](k.data, k.count, "keys->data")))
	case OHBF_KEYS_FIXED:
		b.feed(must(ohbf.FixedKeys(rows[byte](k), int(k.width))))
	case OHBF_KEYS_HASHES:
		b.feed(must(ohbf.WideHashKeys(rows[uint64](k), int(k.width))))
	case OHBF_KEYS_PACKED32:
		b.feed(packed[uint32](k))
	case OHBF_KEYS_PACKED64:
		b.feed(packed[uint64](k))
	case OHBF_KEYS_SLICES:
		b.feedSlices(array[ohbf_slice](k.data, k.count, "keys->data"))
	case OHBF_KEYS_PADDED:
		b.feedPadded(rows[byte](k), int(k.width))
	case OHBF_KEYS_SEPARATED:
		b.feedSeparated(k)
	default:
		refuse("unknown kind of keys %d", k.kind)
	}
}

func (b *batch) feed(keys ohbf.Keys) {
	switch b.op {
	case opAdd:
		b.filter.AddMany(keys)
		return
	case opContains:
		b.filter.ContainsMany(keys, b.out)
	case opTestAndAdd:
		b.filter.TestAndAddMany(keys, b.out)
	}
	b.out = b.out[keys.Len():]
}

func rows[T any](k ohbf_keys) []T {
	if k.width == 0 || k.count > maxBytes/k.width || k.width > maxBytes {
		refuse("%d keys cannot have a width of %d", k.count, k.width)
	}
	return array[T](k.data, k.count*k.width, "keys->data")
}

func packed[Offset uint32 | uint64](k ohbf_keys) ohbf.Keys {
	if k.count == 0 {
		return ohbf.Keys{}
	}
	return must(ohbf.PackedKeys(array[byte](k.data, k.data_len, "keys->data"), array[Offset](k.offsets, k.count+1, "keys->offsets")))
}

func view(key []byte) string { return unsafe.String(unsafe.SliceData(key), len(key)) }

func (b *batch) feedSlices(all []ohbf_slice) {
	for _, key := range all {
		array[byte](key.data, key.len, "a key's data")
	}
	var keys [piece]string
	for len(all) > 0 {
		n := min(len(all), piece)
		for i, key := range all[:n] {
			keys[i] = ""
			if key.len > 0 {
				keys[i] = unsafe.String((*byte)(pointer(uintptr(key.data))), key.len)
			}
		}
		b.feed(ohbf.StringKeys(keys[:n]))
		all = all[n:]
	}
}

func (b *batch) feedPadded(data []byte, width int) {
	var keys [piece]string
	for len(data) > 0 {
		n := 0
		for ; n < piece && len(data) > 0; n, data = n+1, data[width:] {
			keys[n] = view(bytes.TrimRight(data[:width], "\x00"))
		}
		b.feed(ohbf.StringKeys(keys[:n]))
	}
}

func (b *batch) feedSeparated(k ohbf_keys) {
	if k.separator > math.MaxUint8 {
		refuse("the separator %d is not a byte", k.separator)
	}
	data, separator := array[byte](k.data, k.data_len, "keys->data"), byte(k.separator)
	if k.count == 0 && len(data) == 0 {
		return
	}
	if found := bytes.Count(data, []byte{separator}) + 1; size(found) != k.count {
		refuse("the separators make %d keys, not %d", found, k.count)
	}
	var keys [piece + 64]string
	text, n, start, at := view(data), 0, 0, 0
	for ; at < len(data); at += 64 {
		for ends := matches(data[at:], separator); ends != 0; ends &= ends - 1 {
			end := at + bits.TrailingZeros64(ends)
			keys[n], n, start = text[start:end], n+1, end+1
		}
		if n >= piece {
			b.feed(ohbf.StringKeys(keys[:n]))
			n = 0
		}
	}
	keys[n] = text[start:]
	b.feed(ohbf.StringKeys(keys[:n+1]))
}

// matches sets bit i if byte i, of the first 64, is c. Searching for each
// separator in turn would cost a mispredicted branch a key.
func matches(data []byte, c byte) (found uint64) {
	if len(data) < 64 {
		for i, b := range data {
			if b == c {
				found |= 1 << i
			}
		}
		return found
	}
	const low7, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	line, pattern := (*[64]byte)(data), uint64(c)*0x0101010101010101
	for i := 56; i >= 0; i -= 8 {
		x := binary.LittleEndian.Uint64(line[i:]) ^ pattern
		found = found<<8 | ^(x&low7+low7|x|low7)*gather>>56
	}
	return found
}
