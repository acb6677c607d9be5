//go:build !purego

package blake

import (
	"github.com/klauspost/cpuid/v2"

	"github.com/ohbf/ohbf/internal/kernel"
)

// shortWords is the most words in a short block. That covers a UUID as text.
const shortWords = 5

// These kernels are compress. The vector ones keep each row of the state in a register.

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

// oneBlock is compress by the best kernel, for a block that has so many bytes of the key.
//
//direct:nosplit
func (h *Hasher) oneBlock(out, in *[8]uint64, message *[blockWords]uint64, used int, count, final uint64) {
	switch short, avx512 := used <= 8*shortWords, h.level >= kernel.AVX512; {
	case h.level == kernel.Portable:
		compress(out, in, message, count, final)
	case preferScalar:
		oneBlockScalar(out, in, message, count, final)
	case short && avx512:
		oneShortBlockAVX512(out, in, (*[shortWords]uint64)(message[:]), count, final)
	case short:
		oneShortBlockAVX2(out, in, (*[shortWords]uint64)(message[:]), count, final)
	case avx512:
		oneBlockAVX512(out, in, message, count, final)
	default:
		oneBlockAVX2(out, in, message, count, final)
	}
}
