package main

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file emits XXH3-64 of one key of up to 240 bytes, for the direct kernels.
// The key's address is in SI and its length in DX. The hash is left in DX.

// xxh3Secret is the start of the default secret in XXH3's specification: all
// that keys of these lengths use.
var xxh3Secret, _ = hex.DecodeString("" +
	"b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f" +
	"cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c" +
	"3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8" +
	"a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364" +
	"eac5ac8334d3ebc3")

func secretWord(offset int) uint64 { return binary.LittleEndian.Uint64(xxh3Secret[offset:]) }

// keyHasher emits the hash for one kernel.
type keyHasher struct {
	*gen
	direct   reg.Register // the descriptor, which has the seed
	unseeded bool         // whether the code may take the seed to be 0
}

var keyAddress, keyLength, keyHash = reg.RSI, reg.RDX, reg.RDX

// bytes emits the hash of a key of 9 to 16 bytes, which then falls through. It
// returns a function that emits the other lengths, each of which jumps back to
// there. A key of more than 240 bytes jumps to tooLong.
func (h keyHasher) bytes(tooLong operand.LabelRef) (otherLengths func()) {
	over16, upTo8, hashed := h.newLabel("over16_"), h.newLabel("upTo8_"), h.newLabel("hashed")
	h.CMPQ(keyLength, u8(16))
	h.JA(over16)
	h.CMPQ(keyLength, u8(8))
	h.JBE(upTo8)
	h.upTo16()
	h.place(hashed)

	return func() {
		upTo3, seeded, over128 := h.newLabel("upTo3_"), h.newLabel("seeded"), h.newLabel("over128_")
		h.place(upTo8)
		h.CMPQ(keyLength, u8(3))
		h.JBE(upTo3)
		first, last := h.GP64(), h.GP64()
		h.MOVL(at(keyAddress), first.As32())
		h.MOVL(element(keyAddress, keyLength, 1).Offset(-4), last.As32())
		h.SHLQ(u8(32), first)
		h.ORQ(last, first)
		h.upTo8(first, keyLength)
		h.JMP(hashed)

		h.place(over16)
		h.CMPQ(keyLength, u32(128))
		h.JA(over128)
		// Text keys often have these lengths, and the seed would be a fifth of their work.
		h.CMPQ(field(h.direct, "Direct_seed"), u8(0))
		h.JNE(seeded)
		keyHasher{gen: h.gen, direct: h.direct, unseeded: true}.upTo128()
		h.JMP(hashed)
		h.place(seeded)
		h.upTo128()
		h.JMP(hashed)

		h.place(over128)
		h.CMPQ(keyLength, u32(240))
		h.JA(tooLong)
		h.upTo240()
		h.JMP(hashed)

		h.place(upTo3)
		h.upTo3()
		h.JMP(hashed)
	}
}

// integer emits the hash of the 8-byte key whose value is in SI.
func (h keyHasher) integer() {
	h.ROLQ(u8(32), reg.RSI)
	h.upTo8(reg.RSI, u8(8))
}

func (h keyHasher) load(value uint64) reg.GPVirtual {
	r := h.GP64()
	h.MOVQ(operand.U64(value), r)
	return r
}

// xorShift sets into to x ^ x>>bits.
func (h keyHasher) xorShift(x reg.Register, bits u8, into reg.Register) {
	if into == x {
		into, x = x, h.GP64()
		h.MOVQ(into, x)
		h.SHRQ(bits, x)
	} else {
		h.MOVQ(x, into)
		h.SHRQ(bits, into)
	}
	h.XORQ(x, into)
}

// avalanche is the last step for keys of more than 8 bytes.
func (h keyHasher) avalanche(x, into reg.Register) {
	h.xorShift(x, 37, x)
	h.IMULQ(h.load(0x165667919e3779f9), x)
	h.xorShift(x, 32, into)
}

// upTo3 also takes the empty key.
func (h keyHasher) upTo3() {
	x, part, empty, mixed := h.GP64(), h.GP64(), h.newLabel("empty"), h.newLabel("mixed")
	seed := field(h.direct, "Direct_seed")
	h.TESTQ(keyLength, keyLength)
	h.JZ(empty)
	// From the low byte up: the last byte, the length, the first and the middle one.
	h.MOVQ(keyLength, x)
	h.SHRQ(u8(1), x)
	h.MOVBLZX(element(keyAddress, x, 1), x.As32())
	for _, next := range []op{at(keyAddress), reg.DL, element(keyAddress, keyLength, 1).Offset(-1)} {
		h.SHLQ(u8(8), x)
		h.MOVBLZX(next, part.As32())
		h.ORQ(part, x)
	}
	h.MOVL(u32(secretWord(0)^secretWord(0)>>32), part.As32())
	h.ADDQ(seed, part)
	h.XORQ(part, x)
	h.JMP(mixed)

	h.place(empty)
	h.MOVQ(operand.U64(secretWord(56)^secretWord(64)), x)
	h.XORQ(seed, x)

	h.place(mixed)
	h.xorShift(x, 33, x)
	h.IMULQ(h.load(0xc2b2ae3d27d4eb4f), x)
	h.xorShift(x, 29, x)
	h.IMULQ(h.load(0x165667b19e3779f9), x)
	h.xorShift(x, 32, keyHash)
}

// upTo8 takes the key's first four bytes in the high half of x, and its last four in the low half.
func (h keyHasher) upTo8(x reg.Register, length op) {
	a, b, prime := h.GP64(), h.GP64(), h.GP64()
	h.XORQ(field(h.direct, "Direct_short"), x)
	h.RORXQ(u8(64-49), x, a)
	h.RORXQ(u8(64-24), x, b)
	h.XORQ(a, x)
	h.XORQ(b, x)
	h.MOVQ(operand.U64(0x9fb21c651e98df25), prime)
	h.IMULQ(prime, x)
	h.MOVQ(x, a)
	h.SHRQ(u8(35), a)
	h.ADDQ(length, a)
	h.XORQ(a, x)
	h.IMULQ(prime, x)
	h.xorShift(x, 28, keyHash)
}

func (h keyHasher) upTo16() {
	last, sum, high := h.GP64(), h.GP64(), h.GP64()
	h.MOVQ(element(keyAddress, keyLength, 1).Offset(-8), last)
	h.XORQ(field(h.direct, "Direct_high"), last)
	h.LEAQ(element(last, keyLength, 1), sum)
	h.MOVQ(at(keyAddress), reg.RDX)
	h.XORQ(field(h.direct, "Direct_low"), reg.RDX)
	h.MULXQ(last, last, high)
	h.BSWAPQ(reg.RDX)
	h.ADDQ(reg.RDX, sum)
	h.XORQ(high, last)
	h.ADDQ(last, sum)
	h.avalanche(sum, keyHash)
}

// beginLong frees DX for multiplying. It returns the key's length, and the sum
// that each 16 bytes of the key are added to.
func (h keyHasher) beginLong() (length, sum reg.Register) {
	length, sum = h.GP64(), h.load(0x9e3779b185ebca87)
	h.MOVQ(keyLength, length)
	h.IMULQ(keyLength, sum)
	return length, sum
}

// mix adds 16 bytes of the key to sum, with the secret at an offset.
func (h keyHasher) mix(sum reg.Register, bytes mem, secret int) {
	second, seed := h.load(secretWord(secret+8)), field(h.direct, "Direct_seed")
	h.MOVQ(operand.U64(secretWord(secret)), reg.RDX)
	if !h.unseeded {
		h.ADDQ(seed, reg.RDX)
		h.SUBQ(seed, second)
	}
	h.XORQ(bytes, reg.RDX)
	h.XORQ(bytes.Offset(8), second)
	h.MULXQ(second, second, reg.RDX)
	h.XORQ(reg.RDX, second)
	h.ADDQ(second, sum)
}

// upTo128 works inwards from both ends of the key, 16 bytes from each at a time.
func (h keyHasher) upTo128() {
	length, sum := h.beginLong()
	done := h.newLabel("done")
	for i := range 4 {
		if i > 0 {
			h.CMPQ(length, u8(32*i))
			h.JBE(done)
		}
		h.mix(sum, at(keyAddress).Offset(16*i), 32*i)
		h.mix(sum, element(keyAddress, length, 1).Offset(-16*(i+1)), 32*i+16)
	}
	h.place(done)
	h.avalanche(sum, keyHash)
}

func (h keyHasher) upTo240() {
	length, sum := h.beginLong()
	for i := range 8 {
		h.mix(sum, at(keyAddress).Offset(16*i), 16*i)
	}
	h.avalanche(sum, sum)
	done := h.newLabel("done")
	for i := 8; i < 15; i++ {
		h.CMPQ(length, u32(16*(i+1)))
		h.JB(done)
		h.mix(sum, at(keyAddress).Offset(16*i), 16*(i-8)+3)
	}
	h.place(done)
	h.mix(sum, element(keyAddress, length, 1).Offset(-16), 136-17)
	h.avalanche(sum, keyHash)
}
