package main

import (
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/ohbf/ohbf/internal/engine"
)

// These read and write the structs that can grow from one release to the next.

// The sizes of the structs in the first release. A struct_size of 0 means these,
// so a caller that only zeroes a struct keeps working as it grows.
const (
	firstOptionsSize = 32
	firstInfoSize    = 576
	firstDetailsSize = 64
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

const knownFlags = OHBF_CONCURRENT | OHBF_SKIP_CHECKSUM | OHBF_MANUAL_CLOCK | OHBF_SHARED

func (address optionsIn) fields() (o ohbf_options) {
	if address == 0 {
		return o
	}
	given := versioned(address, firstOptionsSize, "options")
	unknown := given[copy(bytesOf(&o), given):]
	if slices.ContainsFunc(unknown, func(b byte) bool { return b != 0 }) || o.flags&^knownFlags != 0 {
		fail(OHBF_ERR_UNSUPPORTED, "options has a field or flag that version %s does not know", engine.Version)
	}
	if o.layout > math.MaxUint8 || o.hash > math.MaxUint8 {
		refuse("unknown layout or hash: %d, %d", o.layout, o.hash)
	}
	if o.kind > math.MaxUint8 {
		refuse("unknown kind %d", o.kind)
	}
	if o.ttl_ns > math.MaxInt64 {
		refuse("ttl is %d nanoseconds; the limit is 2^63-1", o.ttl_ns)
	}
	return o
}

func (address optionsIn) read() engine.Options {
	o := address.fields()
	options := engine.Options{
		Layout: unlessZero(engine.Layout(o.layout)), Hash: unlessZero(engine.Hash(o.hash)),
		Seed: unlessZero(o.seed), Blocks: o.blocks, Threads: unlessZero(size(o.threads).int("threads")),
		Concurrent: o.flags&OHBF_CONCURRENT != 0, SkipChecksum: o.flags&OHBF_SKIP_CHECKSUM != 0,
		Kind: unlessZero(engine.Kind(o.kind)), TTL: time.Duration(o.ttl_ns),
		ManualClock: o.flags&OHBF_MANUAL_CLOCK != 0, Shared: o.flags&OHBF_SHARED != 0,
	}
	if o.metadata != 0 || o.metadata_len != 0 {
		options.Metadata = engine.Some(readMetadata(o.metadata, size(o.metadata_len)))
	}
	return options
}

func readMetadata(data bytesIn, n size) string {
	if n > OHBF_MAX_METADATA {
		refuse("the metadata has %d bytes; the limit is %d", n, OHBF_MAX_METADATA)
	}
	return string(array[byte](data, n, "metadata"))
}

func unlessZero[T comparable](value T) (set engine.Optional[T]) {
	var zero T
	if value != zero {
		set = engine.Some(value)
	}
	return set
}

// write describes a filter. It fills as much of the
// caller's struct as both sides know, and zeroes the rest.
func (out infoOut) write(s *engine.Description, rate float64, concurrent bool) {
	target := versioned(out, firstInfoSize, "out")
	info := ohbf_info{
		struct_size: uint32(len(target)), layout: uint32(s.Layout()), hash: uint32(s.Hash()), seed: s.Seed(),
		blocks: s.Blocks(), bit_count: s.BitCount(), byte_count: s.ByteCount(), rate: rate,
		digest_size: uint16(s.DigestSize()),
	}
	info.k = uint32(copy(info.sizes[:], s.Sizes()))
	if concurrent {
		info.flags = OHBF_CONCURRENT
	}
	if s.DigestCapped() {
		info.digest_capped = 1
	}
	clear(target[copy(target, bytesOf(&info)):])
}

func (out detailsOut) write(d *engine.Description, length uint64, readOnly bool) {
	target := versioned(out, firstDetailsSize, "out")
	details := ohbf_details{
		struct_size: uint32(len(target)), kind: uint32(d.Kind), format: uint32(d.Format()),
		capacity: d.Capacity, rate: d.Rate, len: length, ttl_ns: uint64(d.TTL), clock_ns: d.Clock,
		stages: uint32(d.Stages), metadata_len: uint32(len(d.Metadata)),
	}
	flagIf := func(set bool, flag uint32) {
		if set {
			details.flags |= flag
		}
	}
	flagIf(d.ManualClock, OHBF_MANUAL_CLOCK)
	flagIf(d.Shared, OHBF_SHARED)
	flagIf(readOnly, OHBF_READ_ONLY)
	clear(target[copy(target, bytesOf(&details)):])
}
