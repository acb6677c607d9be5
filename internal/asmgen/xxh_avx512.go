package main

import "github.com/mmcloughlin/avo/reg"

// hasher512 hashes eight keys at a time. Most of its methods load their constants
// at once, outside the loop, and return a function that writes the work inside it.
type hasher512 struct {
	*gen
	hasher, dst, n       reg.Register
	evens, odds, reverse mem
}

type vector = reg.VecVirtual

func genXXHAVX512(g *gen, reverse mem) {
	h := &hasher512{
		gen:     g,
		evens:   g.data("evens", 0, 2, 4, 6, 8, 10, 12, 14),
		odds:    g.data("odds", 1, 3, 5, 7, 9, 11, 13, 15),
		reverse: reverse,
	}

	h.begin("sum8AVX512", xxhFixed)
	src, upTo8, length := g.argument("src"), h.upTo8(), g.constant(8, g.ZMM())
	g.loop(h.n, 8, func(i reg.Register) {
		x := g.ZMM()
		g.PREFETCHT0(element(src, i, 8).Offset(keysAhead))
		g.VPROLQ(u8(32), element(src, i, 8), x)
		g.VMOVDQU64(upTo8(x, length), element(h.dst, i, 8))
	})
	g.leave()

	h.begin("sum16AVX512", xxhFixed)
	src, length = g.argument("src"), g.constant(16, g.ZMM())
	split, upTo16 := h.split(), h.upTo16()
	g.loop(h.n, 8, func(i reg.Register) {
		g.PREFETCHT0(at(src).Offset(2 * keysAhead))
		g.PREFETCHT0(at(src).Offset(2*keysAhead + 64))
		first, last := split(at(src))
		g.VMOVDQU64(upTo16(first, last, length), element(h.dst, i, 8))
		g.ADDQ(u32(128), src)
	})
	g.leave()

	h.begin("sumListAVX512", "func(h *byte, dst []uint64, list *byte, stride, lead uintptr) (skipped uint64)")
	list, stride, lead := g.argument("list"), g.argument("stride"), g.argument("lead")
	h.mixed(func(_, key, length reg.Register) {
		g.PREFETCHT0(at(list).Offset(2 * keysAhead))
		g.MOVQ(element(list, lead, 1), key)
		g.PREFETCHT0(at(key))
		g.MOVQ(at(list), key)
		g.MOVQ(at(list).Offset(8), length)
		g.ADDQ(stride, list)
	})

	for _, size := range []uint8{4, 8} {
		h.begin(map[uint8]string{4: "sumPacked32AVX512", 8: "sumPacked64AVX512"}[size], "func(h *byte, dst []uint64, data, offsets *byte, size uint64) (skipped uint64)")
		data, offsets, limit := g.argument("data"), g.argument("offsets"), g.argument("size")
		h.mixed(func(i, key, length reg.Register) {
			// Clamping keeps the load inside data, should the caller change its offsets.
			for j, into := range []reg.Register{key, length} {
				if from := element(offsets, i, size).Offset(j * int(size)); size == 4 {
					g.MOVL(from, into.(reg.GP).As32())
				} else {
					g.MOVQ(from, into)
				}
			}
			g.CMPQ(length, limit)
			g.CMOVQHI(limit, length)
			g.CMPQ(key, length)
			g.CMOVQHI(length, key)
			g.SUBQ(key, length)
			g.ADDQ(data, key)
			g.PREFETCHT0(at(key).Offset(keysAhead))
		})
	}
}

func (h *hasher512) begin(name, signature string) {
	h.function(name, signature)
	h.hasher = h.argument("h")
	h.dst, h.n = h.slice("dst")
}

func (h *hasher512) secret(name string) vector {
	v := h.ZMM()
	h.VPBROADCASTQ(field(h.hasher, "Hasher_"+name), v)
	return v
}

// split separates eight pairs of words into their firsts and their seconds.
func (h *hasher512) split() func(pairs mem) (first, second vector) {
	evens, odds := h.ZMM(), h.ZMM()
	h.VMOVDQU64(h.evens, evens)
	h.VMOVDQU64(h.odds, odds)
	return func(pairs mem) (first, second vector) {
		first, second = h.ZMM(), h.ZMM()
		h.VMOVDQU64(pairs, first)
		h.VMOVDQA64(first, second)
		h.VPERMT2Q(pairs.Offset(64), evens, first)
		h.VPERMT2Q(pairs.Offset(64), odds, second)
		return first, second
	}
}

func (h *hasher512) xorShift(x vector, bits u8) {
	shifted := h.ZMM()
	h.VPSRLQ(bits, x, shifted)
	h.VPXORQ(shifted, x, x)
}

// upTo8 is Hasher.upTo8.
func (h *hasher512) upTo8() func(x, length vector) vector {
	secret, prime := h.secret("short"), h.constant(xxhUpTo8Prime, h.ZMM())
	return func(x, length vector) vector {
		a, b := h.ZMM(), h.ZMM()
		h.VPXORQ(secret, x, x)
		h.VPROLQ(u8(49), x, a)
		h.VPROLQ(u8(24), x, b)
		h.VPTERNLOGQ(u8(0x96), a, b, x)
		h.VPMULLQ(prime, x, x)
		h.VPSRLQ(u8(35), x, a)
		h.VPADDQ(length, a, a)
		h.VPXORQ(a, x, x)
		h.VPMULLQ(prime, x, x)
		h.xorShift(x, 28)
		return x
	}
}

// upTo16 is Hasher.upTo16.
func (h *hasher512) upTo16() func(first, last, length vector) vector {
	low, high, reverse := h.secret("low"), h.secret("high"), h.ZMM()
	h.VBROADCASTI32X4(h.reverse, reverse)
	multiplyFold, avalanche := h.multiplyFold(), h.avalanche()
	return func(a, b, length vector) vector {
		x := h.ZMM()
		h.VPXORQ(low, a, a)
		h.VPXORQ(high, b, b)
		product := multiplyFold(a, b)
		h.VPSHUFB(reverse, a, x)
		for _, term := range []vector{length, b, product} {
			h.VPADDQ(term, x, x)
		}
		return avalanche(x)
	}
}

// multiplyFold multiplies words, and combines the two halves of each 128-bit
// product with an exclusive or. It builds the product from 32-bit halves.
func (h *hasher512) multiplyFold() func(a, b vector) vector {
	low32, highHalves := h.constant(1<<32-1, h.ZMM()), h.GP32()
	h.MOVL(u32(0xaaaa), highHalves)
	h.KMOVW(highHalves, reg.K7)
	return func(a, b vector) vector {
		aTop, bTop, bottom, top, x := h.ZMM(), h.ZMM(), h.ZMM(), h.ZMM(), h.ZMM()
		h.VPSHUFD(u8(0xb1), a, aTop)
		h.VPSHUFD(u8(0xb1), b, bTop)
		h.VPMULUDQ(a, b, bottom)
		h.VPMULUDQ(aTop, bTop, top)
		h.VPMULUDQ(b, aTop, aTop)
		h.VPMULUDQ(a, bTop, bTop)
		h.VPSRLQ(u8(32), bottom, x)
		h.VPADDQ(x, aTop, aTop)
		h.VPANDQ(low32, aTop, x)
		h.VPADDQ(x, bTop, bTop) // the low half of this is bits 32 to 63
		for _, middle := range []vector{aTop, bTop} {
			h.VPSRLQ(u8(32), middle, x)
			h.VPADDQ(x, top, top)
		}
		h.VPSHUFD(u8(0xb1), bTop, reg.K7, bottom)
		h.VPXORQ(bottom, top, top)
		return top
	}
}

// avalanche is the last step for keys of more than 8 bytes.
func (h *hasher512) avalanche() func(x vector) vector {
	prime := h.constant(xxhAvalanchePrime, h.ZMM())
	return func(x vector) vector {
		h.xorShift(x, 37)
		h.VPMULLQ(prime, x, x)
		h.xorShift(x, 32)
		return x
	}
}

// mixed hashes up to 64 keys of any lengths without branching on them, and
// returns the set of those whose hashes are of no use: the ones not of 4 to 16 bytes.
// Masked loads first copy each key to the stack, reading nothing past its end.
func (h *hasher512) mixed(locate func(i, key, length reg.Register)) {
	h.Attributes(0) // the frame needs a stack check
	frame, staged, all := h.AllocLocal(64*24+64), h.GP64(), h.GP64()
	h.LEAQ(frame.Offset(63), staged)
	h.ANDQ(i8(-64), staged)
	const lengths = 64 * 16
	h.MOVQ(i32(-1), all)
	h.loop(h.n, 1, func(i reg.Register) {
		key, length, bits, bytes := h.GP64(), h.GP64(), h.GP64(), h.XMM()
		locate(i, key, length)
		h.MOVQ(length, element(staged, i, 8).Offset(lengths))
		h.BZHIQ(length, all, bits)
		h.KMOVW(bits.As32(), reg.K1)
		h.VMOVDQU8_Z(at(key), reg.K1, bytes)
		h.LEAQ(element(i, i, 1), bits)
		h.VMOVDQA64(bytes, element(staged, bits, 8))
	})

	split, upTo8, upTo16 := h.split(), h.upTo8(), h.upTo16()
	number := map[uint64]vector{}
	for _, n := range []uint64{4, 8, 12, 32, 64} {
		number[n] = h.constant(n, h.ZMM())
	}
	skipped, pairs := h.GP64(), h.GP64()
	h.XORL(skipped.As32(), skipped.As32())
	h.MOVQ(staged, pairs)
	h.loop(h.n, 8, func(i reg.Register) {
		length, shift, x, last := h.ZMM(), h.ZMM(), h.ZMM(), h.ZMM()
		first, second := split(at(pairs))
		h.ADDQ(u32(128), pairs)
		h.VMOVDQA64(element(staged, i, 8).Offset(lengths), length)

		h.VPSUBQ(number[4], length, shift)
		h.VPCMPUQ(u8(6), number[12], shift, reg.K2) // greater
		bits := h.GP64()
		h.KMOVB(reg.K2, bits.As32())
		h.SHLXQ(i, bits, bits)
		h.ORQ(bits, skipped)

		h.VPSLLQ(u8(3), shift, shift)
		h.VPSRLVQ(shift, first, last) // the last four bytes, of up to eight
		h.VPSLLQ(u8(32), first, x)
		h.VPORQ(last, x, x)
		short := upTo8(x, length)

		h.VPSUBQ(number[32], shift, shift)
		h.VPSRLVQ(shift, first, last)
		h.VPSUBQ(shift, number[64], shift)
		h.VPSLLVQ(shift, second, second)
		h.VPORQ(second, last, last) // the last eight bytes, of up to sixteen
		medium := upTo16(first, last, length)

		h.VPCMPUQ(u8(6), number[8], length, reg.K2)
		h.VPBLENDMQ(medium, short, reg.K2, short)
		h.VMOVDQU64(short, element(h.dst, i, 8))
	})
	h.Store(skipped, h.ReturnIndex(0))
	h.leave()
}
