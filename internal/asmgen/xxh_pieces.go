package main

import "github.com/mmcloughlin/avo/reg"

// A key of 17 to 128 bytes is hashed as up to four pieces of 16 bytes from each
// end, and each piece is one multiplication. All eight fit in an AVX-512 vector,
// so there a mask can stand in for the class.

// pieceMasks returns two bytes for each length up to 255. They are the sets of
// words that are hashed among a key's first eight and among its last eight.
// Both are empty for a length outside 17 to 128.
func pieceMasks() []uint64 {
	table := make([]uint64, 256/4)
	for length := 17; length <= 128; length++ {
		words := 2 * ((length + 31) / 32)
		front := uint64(1)<<words - 1
		table[length/4] |= (front | front<<(16-words)) << (length % 4 * 16)
	}
	return table
}

// piecesAVX512 hashes the keys of 17 to 128 bytes, in whole eights, and takes
// them out of the set left. It does nothing without AVX-512. Nor does it unless
// a third of the keys are over 64 bytes: for shorter ones the scalar loops are as
// quick, and a masked load fetches cache lines that the key is not in.
func (h *classHasher) piecesAVX512(left reg.Register, locate func(i reg.Register, longest int) reg.Register) {
	skip, eights := h.newLabel("scalar"), h.GP64()
	h.CMPB(h.Load(h.Param("avx512"), h.GP8()), u8(0))
	h.JEQ(skip)
	h.MOVQ(h.n, eights)
	h.ANDQ(i8(-8), eights)
	// between returns the set of keys with so many bytes.
	between := func(shortest, longest uint64) reg.Register {
		const everyByte = 0x0101010101010101
		set, lengths := h.GP64(), h.constant((256-shortest)*everyByte, h.ZMM())
		h.VPADDB(h.lengths, lengths, lengths)
		h.VPCMPUB(u8(2), h.constant((longest-shortest)*everyByte, h.ZMM()), lengths, reg.K1) // at most
		h.KMOVQ(reg.K1, set)
		h.BZHIQ(eights, set, set)
		return set
	}
	long := between(65, 128)
	h.POPCNTQ(long, long)
	h.LEAQ(element(long, long, 2), long)
	h.CMPQ(long, eights)
	h.JBE(skip)
	h.XORQ(between(17, 128), left)

	// The secret alternates between a piece from the front and one from the back,
	// and the pieces at the back are counted from the end.
	frontSecret, backSecret, masks := h.ZMM(), h.ZMM(), h.GP64()
	h.VMOVDQU64(h.secret, frontSecret)
	h.VMOVDQU64(h.secret.Offset(64), backSecret)
	h.VSHUFI64X2(u8(0x77), frontSecret, backSecret, backSecret)
	h.VSHUFI64X2(u8(0x88), h.secret.Offset(64), frontSecret, frontSecret)
	h.LEAQ(h.pieceMasks, masks)
	vectors := &hasher512{gen: h.gen}
	multiplyFold, avalanche, prime := vectors.multiplyFold(), vectors.avalanche(), h.constant(xxhLengthPrime, h.ZMM())

	// sums returns the products of so many keys from i on, which it advances. Each
	// doubling of the keys halves the number of words that one key's sum is spread over.
	var sums func(i reg.Register, count int) vector
	sums = func(i reg.Register, count int) vector {
		a, b := h.ZMM(), h.ZMM()
		if count == 1 {
			key, length, front, back := locate(i, 128), h.GP64(), h.ZMM(), h.ZMM()
			h.MOVBLZX(h.lengths.Idx(i, 1), length.As32())
			h.INCQ(i)
			h.KMOVB(element(masks, length, 2), reg.K1)
			h.KMOVB(element(masks, length, 2).Offset(1), reg.K2)
			h.VPXORQ_Z(at(key), frontSecret, reg.K1, front)
			h.VPXORQ_Z(element(key, length, 1).Offset(-64), backSecret, reg.K2, back)
			h.VPUNPCKLQDQ(back, front, a)
			h.VPUNPCKHQDQ(back, front, b)
			return multiplyFold(a, b)
		}
		first, second := sums(i, count/2), sums(i, count/2)
		if count == 2 {
			h.VPUNPCKLQDQ(second, first, a)
			h.VPUNPCKHQDQ(second, first, b)
		} else {
			h.VSHUFI64X2(u8(0x88), second, first, a)
			h.VSHUFI64X2(u8(0xdd), second, first, b)
		}
		h.VPADDQ(a, b, a)
		return a
	}
	h.loop(eights, 0, func(i reg.Register) {
		x := h.ZMM()
		sum := sums(i, 8)
		h.VPMOVZXBQ(h.lengths.Idx(i, 1).Offset(-8), x)
		h.VPMULLQ(prime, x, x)
		h.VPADDQ(sum, x, x)
		h.VMOVDQU64(avalanche(x), element(h.dst, i, 8).Offset(-64)) // the other keys' hashes are replaced later
	})
	h.place(skip)
}
