// Package xxh is XXH3-64, arranged for short keys and for batches.
//
// A key of up to 240 bytes is hashed here, by code that needs no runtime, with the seed already
// mixed in where that saves time. A longer one goes to zeebo/xxh3.
// On x86-64, batches have kernels for keys of up to 240 bytes.
package xxh

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/kernel"
)

// Hasher hashes with one seed.
type Hasher struct {
	seed uint64
	// Words of XXH3's secret, combined with the seed: short is for keys of 4 to 8
	// bytes, and low and high are for the two ends of a key of 9 to 16.
	short, low, high uint64
	level            kernel.Level
}

// New returns the hasher for a seed.
//
//direct:nosplit
func New(seed uint64) Hasher {
	return Hasher{
		seed:  seed,
		short: (0x1cad21f72c81017c ^ 0xdb979083e96dd4de) - (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32),
		low:   (0x1f67b3b7a4a44072 ^ 0x78e5c0cc4ee679cb) + seed,
		high:  (0x2172ffcc7dd05a82 ^ 0x8e2443f7744608b8) - seed,
		level: kernel.Active,
	}
}

// Sum hashes a key.
func (h *Hasher) Sum(key []byte) uint64 {
	switch {
	case len(key) <= MaxShort:
		return h.SumShort(key)
	case h.seed == 0:
		return xxh3.Hash(key)
	}
	return xxh3.HashSeed(key, h.seed)
}

// SumUint64 hashes the 8 little-endian bytes of key.
func (h *Hasher) SumUint64(key uint64) uint64 { return h.upTo8(bits.RotateLeft64(key, 32), 8) }

// upTo8 hashes 4 to 8 bytes: the first four in the high half of x, the last
// four in the low half.
func (h *Hasher) upTo8(x, length uint64) uint64 {
	const prime = 0x9fb21c651e98df25
	x ^= h.short
	x = (x ^ bits.RotateLeft64(x, 49) ^ bits.RotateLeft64(x, 24)) * prime
	x = (x ^ (x>>35 + length)) * prime
	return x ^ x>>28
}

// isMedium reports whether the key has 9 to 16 bytes.
func isMedium(key []byte) bool { return uint(len(key)-9) < 8 }

// upTo16 hashes a key of 9 to 16 bytes. It is small enough to inline.
//
//direct:nosplit
func (h *Hasher) upTo16(key unsafe.Pointer, length int) uint64 {
	first := binary.LittleEndian.Uint64((*[8]byte)(key)[:]) ^ h.low
	last := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(key, length-8))[:]) ^ h.high
	x, low := bits.Mul64(first, last)
	x = x ^ low + uint64(length) + bits.ReverseBytes64(first) + last
	x = (x ^ x>>37) * 0x165667919e3779f9
	return x ^ x>>32
}
