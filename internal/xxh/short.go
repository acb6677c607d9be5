package xxh

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// MaxShort is the length of the longest key that SumShort takes.
const MaxShort = 240

// secret is the start of the default secret in XXH3's specification: all that short keys use.
var secret = [...]byte{
	0xb8, 0xfe, 0x6c, 0x39, 0x23, 0xa4, 0x4b, 0xbe, 0x7c, 0x01, 0x81, 0x2c, 0xf7, 0x21, 0xad, 0x1c,
	0xde, 0xd4, 0x6d, 0xe9, 0x83, 0x90, 0x97, 0xdb, 0x72, 0x40, 0xa4, 0xa4, 0xb7, 0xb3, 0x67, 0x1f,
	0xcb, 0x79, 0xe6, 0x4e, 0xcc, 0xc0, 0xe5, 0x78, 0x82, 0x5a, 0xd0, 0x7d, 0xcc, 0xff, 0x72, 0x21,
	0xb8, 0x08, 0x46, 0x74, 0xf7, 0x43, 0x24, 0x8e, 0xe0, 0x35, 0x90, 0xe6, 0x81, 0x3a, 0x26, 0x4c,
	0x3c, 0x28, 0x52, 0xbb, 0x91, 0xc3, 0x00, 0xcb, 0x88, 0xd0, 0x65, 0x8b, 0x1b, 0x53, 0x2e, 0xa3,
	0x71, 0x64, 0x48, 0x97, 0xa2, 0x0d, 0xf9, 0x4e, 0x38, 0x19, 0xef, 0x46, 0xa9, 0xde, 0xac, 0xd8,
	0xa8, 0xfa, 0x76, 0x3f, 0xe3, 0x9c, 0x34, 0x3f, 0xf9, 0xdc, 0xbb, 0xc7, 0xc7, 0x0b, 0x4f, 0x1d,
	0x8a, 0x51, 0xe0, 0x4b, 0xcd, 0xb4, 0x59, 0x31, 0xc8, 0x9f, 0x7e, 0xc9, 0xd9, 0x78, 0x73, 0x64,
	0xea, 0xc5, 0xac, 0x83, 0x34, 0xd3, 0xeb, 0xc3,
}

func word(p unsafe.Pointer, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

func halfWord(p unsafe.Pointer, offset int) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(p, offset))[:]))
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func avalanche(x uint64) uint64 {
	x = (x ^ x>>37) * 0x165667919e3779f9
	return x ^ x>>32
}

// SumShort is Sum for a key of at most MaxShort bytes. It needs no runtime.
//
//direct:nosplit
func (h *Hasher) SumShort(key []byte) uint64 {
	p, n, s, seed := unsafe.Pointer(unsafe.SliceData(key)), len(key), unsafe.Pointer(&secret), h.seed
	switch {
	case isMedium(key):
		return h.upTo16(p, n)
	case n < 4:
		return h.upTo3(key)
	case n <= 8:
		return h.upTo8(halfWord(p, 0)<<32|halfWord(p, n-4), uint64(n))
	case n > 128:
		return h.upTo240(p, n)
	}
	sum := uint64(n) * 0x9e3779b185ebca87
	for i := 0; 2*i < n; i += 16 { // 16 bytes from each end at a time
		sum += fold(word(p, i)^(word(s, 2*i)+seed), word(p, i+8)^(word(s, 2*i+8)-seed))
		sum += fold(word(p, n-16-i)^(word(s, 2*i+16)+seed), word(p, n-8-i)^(word(s, 2*i+24)-seed))
	}
	return avalanche(sum)
}

//direct:nosplit
func (h *Hasher) upTo3(key []byte) uint64 {
	p, n, s := unsafe.Pointer(unsafe.SliceData(key)), len(key), unsafe.Pointer(&secret)
	x := h.seed ^ word(s, 56) ^ word(s, 64)
	if n > 0 {
		x = uint64(key[0])<<16 | uint64(*(*byte)(unsafe.Add(p, n>>1)))<<24 | uint64(key[n-1]) | uint64(n)<<8
		x ^= (halfWord(s, 0) ^ halfWord(s, 4)) + h.seed
	}
	x = (x ^ x>>33) * 0xc2b2ae3d27d4eb4f
	x = (x ^ x>>29) * 0x165667b19e3779f9
	return x ^ x>>32
}

//direct:nosplit
func (h *Hasher) upTo240(p unsafe.Pointer, n int) uint64 {
	s, sum := unsafe.Pointer(&secret), uint64(n)*0x9e3779b185ebca87
	for i, at := 0, 0; i < n&^15; i, at = i+16, at+16 {
		sum += fold(word(p, i)^(word(s, at)+h.seed), word(p, i+8)^(word(s, at+8)-h.seed))
		if i == 112 { // the secret starts again, three bytes in
			sum, at = avalanche(sum), 3-16
		}
	}
	return avalanche(sum + fold(word(p, n-16)^(word(s, 119)+h.seed), word(p, n-8)^(word(s, 127)-h.seed)))
}
