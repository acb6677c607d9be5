package main

import (
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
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

const knownFlags = OHBF_CONCURRENT | OHBF_SKIP_CHECKSUM | OHBF_MANUAL_CLOCK | OHBF_SHARED |
	OHBF_FIXED | OHBF_STRICT | OHBF_SINGLE_WRITER

// meaning is a flag, and the value that it stands for.
type meaning[T comparable] struct {
	flag  uint32
	value T
}

var (
	growthFlags = []meaning[shape.Growth]{{OHBF_STRICT, shape.Strict}, {OHBF_FIXED, shape.Fixed}}
	accessFlags = []meaning[stage.Access]{{OHBF_CONCURRENT, stage.Together}, {OHBF_SINGLE_WRITER, stage.Alone}}
)

// choose sets an option from the flags.
func choose[T comparable](o *filter.Options, option *filter.Optional[T], meanings []meaning[T], flags uint32) {
	for _, each := range meanings {
		if flags&each.flag != 0 {
			filter.Choose(o, option, each.value)
		}
	}
}

// flagFor returns the flag that stands for a value, or 0.
func flagFor[T comparable](meanings []meaning[T], value T) uint32 {
	for _, each := range meanings {
		if each.value == value {
			return each.flag
		}
	}
	return 0
}

func (address optionsIn) fields() (o ohbf_options) {
	if address == 0 {
		return o
	}
	given := versioned(address, firstOptionsSize, "options")
	unknown := given[copy(bytesOf(&o), given):]
	if slices.ContainsFunc(unknown, func(b byte) bool { return b != 0 }) || o.flags&^knownFlags != 0 {
		fail(OHBF_ERR_UNSUPPORTED, "options has a field or flag that version %s does not know", filter.Version)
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

func (address optionsIn) read() filter.Options {
	o := address.fields()
	options := filter.Options{
		Layout: unlessZero(shape.Layout(o.layout)), Hash: unlessZero(hashing.Hash(o.hash)),
		Seed: unlessZero(o.seed), Blocks: o.blocks, Threads: unlessZero(size(o.threads).int("threads")),
		SkipChecksum: o.flags&OHBF_SKIP_CHECKSUM != 0,
		Kind:         unlessZero(shape.Kind(o.kind)), TTL: time.Duration(o.ttl_ns),
		ManualClock: o.flags&OHBF_MANUAL_CLOCK != 0, Shared: o.flags&OHBF_SHARED != 0,
		Keys: formatOf(o.key_format, o.window),
	}
	if o.kind == OHBF_KIND_GROWING {
		options.Kind, o.flags = filter.Some(shape.Plain), o.flags|OHBF_STRICT
	}
	choose(&options, &options.Growth, growthFlags, o.flags)
	choose(&options, &options.Access, accessFlags, o.flags)
	if o.metadata != 0 || o.metadata_len != 0 {
		options.Metadata = filter.Some(readMetadata(o.metadata, size(o.metadata_len)))
	}
	return options
}

func readMetadata(data bytesIn, n size) string {
	if n > OHBF_MAX_METADATA {
		refuse("the metadata has %d bytes; the limit is %d", n, OHBF_MAX_METADATA)
	}
	return string(array[byte](data, n, "metadata"))
}

func unlessZero[T comparable](value T) (set filter.Optional[T]) {
	var zero T
	if value != zero {
		set = filter.Some(value)
	}
	return set
}

// write describes a filter. It fills as much of the
// caller's struct as both sides know, and zeroes the rest.
func (out infoOut) write(s *shape.Description, rate float64, access stage.Access) {
	target, first := versioned(out, firstInfoSize, "out"), s.First()
	info := ohbf_info{
		struct_size: uint32(len(target)), layout: uint32(first.Layout), hash: uint32(s.Hash), seed: s.Seed,
		blocks: first.Blocks, bit_count: s.BitCount(), byte_count: s.ByteCount(), rate: rate,
		digest_size: uint16(s.DigestSize(first)), flags: flagFor(accessFlags, access), blocks_per_key: first.BlocksPerKey,
		first_byte_count: s.Kind.ByteCount(first),
	}
	info.k = uint32(copy(info.sizes[:], first.Sizes))
	if s.DigestCapped(first) {
		info.digest_capped = 1
	}
	clear(target[copy(target, bytesOf(&info)):])
}

func (out detailsOut) write(d *shape.Description, access stage.Access) {
	target := versioned(out, firstDetailsSize, "out")
	details := ohbf_details{
		struct_size: uint32(len(target)), kind: uint32(d.MadeAs()), format: uint32(d.Format),
		capacity: d.Capacity, rate: d.Rate, len: d.Len, ttl_ns: uint64(d.TTL), clock_ns: d.Clock,
		stages: uint32(len(d.Stages)), flags: flagFor(growthFlags, d.Growth), metadata_len: uint32(len(d.Metadata)),
	}
	details.key_format, details.window = numbersOf(d.Keys)
	flagIf := func(set bool, flag uint32) {
		if set {
			details.flags |= flag
		}
	}
	flagIf(d.ManualClock, OHBF_MANUAL_CLOCK)
	flagIf(d.Shared, OHBF_SHARED)
	flagIf(access == stage.ReadOnly, OHBF_READ_ONLY)
	clear(target[copy(target, bytesOf(&details)):])
}
