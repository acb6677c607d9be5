//go:build !purego

package blake

import (
	"encoding/binary"
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/ohbf/ohbf/internal/kernel"
)

// shortWords is the most words in a short block. That covers a UUID as text.
const shortWords = 5

// These kernels set out to the state after a key's last block, as
// lastBlockPortable does. The vector ones keep a row of the state in a register.

//go:noescape
func lastBlockAVX512(out, in *[8]uint64, message *[blockWords]uint64, count uint64)

//go:noescape
func shortLastBlockAVX512(out, in *[8]uint64, message *[shortWords]uint64, count uint64)

//go:noescape
func lastBlockAVX2(out, in *[8]uint64, message *[blockWords]uint64, count uint64)

//go:noescape
func shortLastBlockAVX2(out, in *[8]uint64, message *[shortWords]uint64, count uint64)

//go:noescape
func lastBlockScalar(out, in *[8]uint64, message *[blockWords]uint64, count uint64)

// preferScalar is true from AMD's Zen 5 on. One block is a chain of dependent
// instructions, and there a vector instruction takes two cycles to a scalar's one.
var preferScalar = cpuid.CPU.VendorID == cpuid.AMD && cpuid.CPU.Family >= 0x1a

// lastBlock is lastBlockPortable by the best kernel.
func (h *Hasher) lastBlock(dst, state *[8]uint64, count uint64, block []byte) {
	switch {
	case h.level == kernel.Portable:
		lastBlockPortable(dst, state, count, block)
	case len(block) <= 8*shortWords && !preferScalar:
		var message [shortWords]uint64
		i := 0
		for ; 8*i+8 <= len(block); i++ {
			message[i] = binary.LittleEndian.Uint64(block[8*i:])
		}
		if len(block)%8 != 0 {
			message[i] = lastBytes(block, len(block)%8)
		}
		if h.level >= kernel.AVX512 {
			shortLastBlockAVX512(dst, state, &message, count)
		} else {
			shortLastBlockAVX2(dst, state, &message, count)
		}
	default:
		var message [blockWords]uint64
		copy((*[blockSize]byte)(unsafe.Pointer(&message))[:], block)
		switch {
		case preferScalar:
			lastBlockScalar(dst, state, &message, count)
		case h.level >= kernel.AVX512:
			lastBlockAVX512(dst, state, &message, count)
		default:
			lastBlockAVX2(dst, state, &message, count)
		}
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
