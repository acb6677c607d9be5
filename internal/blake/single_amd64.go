//go:build !purego

package blake

import (
	"encoding/binary"
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/ohbf/ohbf/internal/kernel"
)

const (
	// shortWords is the most words in a short block. That covers a UUID as text.
	shortWords = 5
	// fewBlocks is the most blocks that the kernels here take. Beyond that, the
	// cost of calling x/crypto no longer matters.
	fewBlocks = 8
)

// These kernels are compress, from in to out. For a key's last block final is all
// ones, and otherwise zero. The vector ones keep each row of the state in a register.

//go:noescape
func oneBlockAVX512(out, in *[8]uint64, message *[blockWords]uint64, count, final uint64)

//go:noescape
func oneShortBlockAVX512(out, in *[8]uint64, message *[shortWords]uint64, count, final uint64)

//go:noescape
func oneBlockAVX2(out, in *[8]uint64, message *[blockWords]uint64, count, final uint64)

//go:noescape
func oneShortBlockAVX2(out, in *[8]uint64, message *[shortWords]uint64, count, final uint64)

//go:noescape
func oneBlockScalar(out, in *[8]uint64, message *[blockWords]uint64, count, final uint64)

// preferScalar is true from AMD's Zen 5 on. One block is a chain of dependent
// instructions, and there a vector instruction takes two cycles to a scalar's one.
var preferScalar = cpuid.CPU.VendorID == cpuid.AMD && cpuid.CPU.Family >= 0x1a

// hashRest is hashRestPortable by the best kernel.
func (h *Hasher) hashRest(dst, state *[8]uint64, count uint64, rest []byte) {
	const final = ^uint64(0)
	if h.level == kernel.Portable || len(rest) > fewBlocks*blockSize {
		hashRestPortable(dst, state, count, rest)
		return
	}
	for ; len(rest) > blockSize; state, rest = dst, rest[blockSize:] {
		count += blockSize
		h.oneBlock(dst, state, (*[blockWords]uint64)(unsafe.Pointer(&rest[0])), count, 0)
	}
	count += uint64(len(rest))
	if len(rest) > 8*shortWords || preferScalar {
		var message [blockWords]uint64
		copy((*[blockSize]byte)(unsafe.Pointer(&message))[:], rest)
		h.oneBlock(dst, state, &message, count, final)
		return
	}
	var message [shortWords]uint64
	words := len(rest) / 8
	for i := range words {
		message[i] = *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(rest)), 8*i))
	}
	if len(rest)%8 != 0 {
		message[words] = lastBytes(rest, len(rest)%8)
	}
	if h.level >= kernel.AVX512 {
		oneShortBlockAVX512(dst, state, &message, count, final)
	} else {
		oneShortBlockAVX2(dst, state, &message, count, final)
	}
}

func (h *Hasher) oneBlock(out, in *[8]uint64, message *[blockWords]uint64, count, final uint64) {
	switch {
	case preferScalar:
		oneBlockScalar(out, in, message, count, final)
	case h.level >= kernel.AVX512:
		oneBlockAVX512(out, in, message, count, final)
	default:
		oneBlockAVX2(out, in, message, count, final)
	}
}

// lastBytes returns the last n bytes of key, from 1 to 7, reading nothing outside it.
func lastBytes(key []byte, n int) uint64 {
	switch {
	case len(key) >= 8:
		return binary.LittleEndian.Uint64(key[len(key)-8:]) >> (-n * 8 & 63)
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(key)) | uint64(binary.LittleEndian.Uint32(key[n-4:]))<<((n-4)*8&63)
	}
	return uint64(key[0]) | uint64(key[n/2])<<(n/2*8&63) | uint64(key[n-1])<<((n-1)*8&63)
}
