package main

// #include <string.h>
import "C"

import (
	"math"
	"slices"
	"unsafe"

	"github.com/ohbf/ohbf/ohbf"
)

// Arguments are checked before use, never left to fault: a host's own SIGSEGV
// handler can make a nil dereference fatal in spite of recover.

func pointer(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

// array views the caller's n values of type T.
func array[T any, Address ~uintptr](address Address, n size, name string) []T {
	if n == 0 {
		return nil
	}
	var value T
	start, width := uintptr(address), unsafe.Sizeof(value)
	if start < firstPage || start%unsafe.Alignof(value) != 0 || uintptr(n) > min(maxBytes, ^start)/width {
		refuseArray(start, unsafe.Alignof(value), n, name)
	}
	return unsafe.Slice((*T)(pointer(start)), n)
}

const (
	// firstPage ends the addresses that are NULL, or NULL plus a field's offset.
	firstPage = 4096
	// maxBytes is more than any process can address, so a length past it is a
	// mistake, such as a negative number.
	maxBytes = min(1<<56, math.MaxInt)
)

func refuseArray(start, alignment uintptr, n size, name string) {
	switch {
	case start < firstPage:
		refuse("%s is NULL", name)
	case start%alignment != 0:
		refuse("%s is not aligned to %d bytes", name, alignment)
	}
	refuse("%s has the impossible length %d", name, n)
}

func one[T any, Address ~uintptr](address Address, name string) *T {
	return &array[T](address, 1, name)[0]
}

func (n size) int(name string) int {
	if n > math.MaxInt {
		refuse("%s has the impossible value %d", name, n)
	}
	return int(n)
}

func (s cString) read(name string) string {
	return C.GoString(one[C.char](s, name))
}

// fill makes a filter and stores a new handle to it.
func (out handleOut) fill(create func() (*ohbf.Filter, error)) {
	target := one[handle](out, "out")
	*target = table().insert(must(create()))
}

// The sizes of the structs in the first release. A struct_size of 0 means these,
// so a caller that only zeroes a struct keeps working as it grows.
const (
	firstOptionsSize = 32
	firstInfoSize    = 576
	maxStructSize    = 4096
)

// versioned views the bytes of a struct that starts with its own size.
func versioned[Address ~uintptr](address Address, firstSize uint32, name string) []byte {
	n := *one[uint32](address, name)
	if n == 0 {
		n = firstSize
	}
	if n < firstSize || n > maxStructSize {
		refuse("%s has a struct_size of %d; set it to the struct's sizeof", name, n)
	}
	return array[byte](address, size(n), name)
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

func (address optionsIn) fields() (o ohbf_options) {
	if address == 0 {
		return o
	}
	given := versioned(address, firstOptionsSize, "options")
	unknown := given[copy(bytesOf(&o), given):]
	if slices.ContainsFunc(unknown, func(b byte) bool { return b != 0 }) || o.flags&^(OHBF_CONCURRENT|OHBF_SKIP_CHECKSUM) != 0 {
		fail(OHBF_ERR_UNSUPPORTED, "options has a field or flag that version %s does not know", ohbf.Version)
	}
	if o.layout > math.MaxUint8 || o.hash > math.MaxUint8 {
		refuse("unknown layout or hash: %d, %d", o.layout, o.hash)
	}
	return o
}

func (address optionsIn) read() []ohbf.Option {
	o := address.fields()
	options := []ohbf.Option{ohbf.WithBlocks(o.blocks)}
	when := func(wanted bool, option ohbf.Option) {
		if wanted {
			options = append(options, option)
		}
	}
	when(o.layout != 0, ohbf.WithLayout(ohbf.Layout(o.layout)))
	when(o.hash != 0, ohbf.WithHash(ohbf.Hash(o.hash)))
	when(o.seed != 0, ohbf.WithSeed(o.seed))
	when(o.flags&OHBF_CONCURRENT != 0, ohbf.Concurrent())
	when(o.flags&OHBF_SKIP_CHECKSUM != 0, ohbf.SkipChecksum())
	return options
}

// write fills as much of the caller's struct as both sides know, and zeroes the rest.
func (out infoOut) write(s ohbf.Sizing, seed uint64, concurrent bool) {
	target := versioned(out, firstInfoSize, "out")
	info := ohbf_info{
		struct_size: uint32(len(target)), layout: uint32(s.Layout), hash: uint32(s.Hash), seed: seed,
		blocks: s.Blocks, bit_count: s.Bits, byte_count: s.Bytes, rate: s.Rate,
		digest_size: uint16(s.DigestSize), k: uint32(len(s.Sizes)),
	}
	copy(info.sizes[:], s.Sizes)
	if concurrent {
		info.flags = OHBF_CONCURRENT
	}
	if s.DigestCapped {
		info.digest_capped = 1
	}
	clear(target[copy(target, bytesOf(&info)):])
}
