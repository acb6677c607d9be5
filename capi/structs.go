package main

import (
	"math"
	"slices"
	"unsafe"

	"github.com/ohbf/ohbf/internal/engine"
)

// These read and write the structs that can grow from one release to the next.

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
		fail(OHBF_ERR_UNSUPPORTED, "options has a field or flag that version %s does not know", engine.Version)
	}
	if o.layout > math.MaxUint8 || o.hash > math.MaxUint8 {
		refuse("unknown layout or hash: %d, %d", o.layout, o.hash)
	}
	return o
}

func (address optionsIn) read() engine.Options {
	o := address.fields()
	return engine.Options{
		Layout: unlessZero(engine.Layout(o.layout)), Hash: unlessZero(engine.Hash(o.hash)),
		Seed: unlessZero(o.seed), Blocks: o.blocks, Threads: unlessZero(size(o.threads).int("threads")),
		Concurrent: o.flags&OHBF_CONCURRENT != 0, SkipChecksum: o.flags&OHBF_SKIP_CHECKSUM != 0,
	}
}

func unlessZero[T comparable](value T) (set engine.Optional[T]) {
	var zero T
	if value != zero {
		set = engine.Some(value)
	}
	return set
}

// write describes a filter, with its rate after n keys. It fills as much of the
// caller's struct as both sides know, and zeroes the rest.
func (out infoOut) write(s engine.Shape, n uint64, o engine.Options) {
	target := versioned(out, firstInfoSize, "out")
	info := ohbf_info{
		struct_size: uint32(len(target)), layout: uint32(s.Layout()), hash: uint32(s.Hash()), seed: s.Seed(),
		blocks: s.Blocks(), bit_count: s.BitCount(), byte_count: s.ByteCount(), rate: s.Rate(n),
		digest_size: uint16(s.DigestSize()),
	}
	info.k = uint32(copy(info.sizes[:], s.Sizes()))
	if o.Concurrent {
		info.flags = OHBF_CONCURRENT
	}
	if s.DigestCapped() {
		info.digest_capped = 1
	}
	clear(target[copy(target, bytesOf(&info)):])
}
