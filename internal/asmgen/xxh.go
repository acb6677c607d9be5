package main

import "github.com/mmcloughlin/avo/reg"

// The multipliers of XXH3.
const (
	xxhUpTo8Prime     = 0x9fb21c651e98df25
	xxhAvalanchePrime = 0x165667919e3779f9
	xxhLengthPrime    = 0x9e3779b185ebca87
)

// keysAhead is how many bytes past the keys being hashed to prefetch. Runs of
// hashing are too brief and far apart for the CPU's own prefetcher to keep up.
const keysAhead = 2048

// xxhFixed is the signature of the kernels for keys of one particular width.
const xxhFixed = "func(h *byte, dst []uint64, src *byte)"

// genXXH writes the batch kernels of XXH3. Package xxh describes each one.
func genXXH(g *gen) {
	reverse := g.data("reverse", 0x0001020304050607, 0x08090a0b0c0d0e0f) // the bytes of each word
	genXXHAVX512(g, reverse)
	genXXHAVX2(g, reverse)
	genXXHClasses(g)
}

// genXXHAVX2 writes the kernels that hash four keys at a time.
func genXXHAVX2(g *gen, reverse mem) {
	secret := func(name string) vector {
		v := g.YMM()
		g.VPBROADCASTQ(field(g.argument("h"), "Hasher_"+name), v)
		return v
	}
	shuffle := func(order mem) vector {
		v := g.YMM()
		g.VBROADCASTI128(order, v)
		return v
	}
	xorShift := func(x vector, bits u8) {
		shifted := g.YMM()
		g.VPSRLQ(bits, x, shifted)
		g.VPXOR(shifted, x, x)
	}
	// multiplier returns what multiplies each word by prime, in 32-bit halves.
	multiplier := func(prime uint64) func(x vector) {
		low, high := g.constant(prime, g.YMM()), g.constant(prime>>32, g.YMM())
		return func(x vector) {
			a, b := g.YMM(), g.YMM()
			g.VPSHUFD(u8(0xb1), x, a)
			g.VPMULUDQ(low, a, a)
			g.VPMULUDQ(high, x, b)
			g.VPADDQ(a, b, a)
			g.VPSLLQ(u8(32), a, a)
			g.VPMULUDQ(low, x, x)
			g.VPADDQ(a, x, x)
		}
	}

	g.function("sum8AVX2", xxhFixed)
	g.sum8AVX2(secret("short"), shuffle(g.data("rotateLeft24", 0x0403020100070605, 0x0c0b0a09080f0e0d)))

	// sixteen returns Hasher.upTo16 for four keys of 16 bytes: keys 0 and 2 are in
	// even, and keys 1 and 3 in odd. The 128-bit product comes from 32-bit halves.
	sixteen := func() func(even, odd vector) vector {
		low, high, reversal, zero := secret("low"), secret("high"), shuffle(reverse), g.YMM()
		length, multiply := g.constant(16, g.YMM()), multiplier(xxhAvalanchePrime)
		g.VPXOR(zero, zero, zero)
		return func(even, odd vector) vector {
			a, b, aTop, bTop, x := g.YMM(), g.YMM(), g.YMM(), g.YMM(), g.YMM()
			g.VPUNPCKLQDQ(odd, even, a)
			g.VPUNPCKHQDQ(odd, even, b)
			g.VPXOR(low, a, a)
			g.VPXOR(high, b, b)
			g.VPSHUFB(reversal, a, x)
			g.VPADDQ(length, x, x)
			g.VPADDQ(b, x, x)

			bottom, top, part := g.YMM(), g.YMM(), g.YMM()
			g.VPSHUFD(u8(0xb1), a, aTop)
			g.VPSHUFD(u8(0xb1), b, bTop)
			g.VPMULUDQ(a, b, bottom)
			g.VPMULUDQ(aTop, bTop, top)
			g.VPMULUDQ(b, aTop, aTop)
			g.VPMULUDQ(a, bTop, bTop)
			g.VPSRLQ(u8(32), bottom, part)
			g.VPADDQ(part, aTop, aTop)
			g.VPBLENDD(u8(0xaa), zero, aTop, part)
			g.VPADDQ(part, bTop, bTop) // the low half of this is bits 32 to 63
			for _, middle := range []vector{aTop, bTop} {
				g.VPSRLQ(u8(32), middle, part)
				g.VPADDQ(part, top, top)
			}
			g.VPSHUFD(u8(0xb1), bTop, bTop)
			g.VPBLENDD(u8(0xaa), bTop, bottom, bottom)
			g.VPXOR(bottom, top, top)
			g.VPADDQ(top, x, x)

			xorShift(x, 37)
			multiply(x)
			xorShift(x, 32)
			return x
		}
	}
	pair := func(first, second mem) vector {
		v := g.YMM()
		g.VMOVDQU(first, v.AsX())
		g.VINSERTI128(u8(1), second, v, v)
		return v
	}

	g.function("sum16AVX2", xxhFixed)
	dst, n := g.slice("dst")
	src, hash := g.argument("src"), sixteen()
	g.loop(n, 4, func(i reg.Register) {
		key := func(j int) mem { return at(src).Offset(16 * j) }
		g.PREFETCHT0(at(src).Offset(2 * keysAhead))
		g.VMOVDQU(hash(pair(key(0), key(2)), pair(key(1), key(3))), element(dst, i, 8))
		g.ADDQ(u8(64), src)
	})
	g.leave()

	g.function("sumList16AVX2", "func(h *byte, dst []uint64, list *byte, stride, lead uintptr) (done int)")
	dst, n = g.slice("dst")
	list, stride, lead := g.argument("list"), g.argument("stride"), g.argument("lead")
	hash, done, stop := sixteen(), g.GP64(), g.newLabel("stop")
	g.loop(n, 4, func(i reg.Register) {
		g.MOVQ(i, done)
		var keys [4]mem
		for j := range keys {
			g.CMPQ(at(list).Offset(8), u8(16))
			g.JNE(stop)
			key := g.GP64()
			if j%2 == 0 {
				g.PREFETCHT0(at(list).Offset(2 * keysAhead))
			}
			g.MOVQ(element(list, lead, 1), key)
			g.PREFETCHT0(at(key))
			g.MOVQ(at(list), key)
			g.ADDQ(stride, list)
			keys[j] = at(key)
		}
		g.VMOVDQU(hash(pair(keys[0], keys[2]), pair(keys[1], keys[3])), element(dst, i, 8))
	})
	g.MOVQ(n, done)
	g.place(stop)
	g.Store(done, g.ReturnIndex(0))
	g.leave()
}

// sum8AVX2 is Hasher.upTo8, for eight keys at a time. AVX2 has no 64-bit multiply. Of the three
// 32-bit ones that make it up, two need only their low halves, which one instruction gives for
// all eight keys once their halves lie in two vectors.
func (g *gen) sum8AVX2(secret, rotateLeft24 vector) {
	const prime, lowHalves, highHalves = xxhUpTo8Prime, 0x88, 0xdd
	dst, n := g.slice("dst")
	src := g.argument("src")
	every := func(half uint32) vector { return g.constant(uint64(half)<<32|uint64(half), g.YMM()) }
	low, lowLessOne, high, length := every(prime%(1<<32)), every(prime%(1<<32)-1), every(prime>>32), every(8)
	pick := func(halves u8, x []vector) vector {
		picked := g.YMM()
		g.VSHUFPS(halves, x[1], x[0], picked)
		return picked
	}
	// crossTerms returns what the two lesser products add to the high half. It spends highs.
	crossTerms := func(lows, highs vector) vector {
		sum := g.YMM()
		g.VPMULLD(high, lows, sum)
		g.VPMULLD(low, highs, highs)
		g.VPADDD(highs, sum, sum)
		return sum
	}

	g.pipelined(n, pipeline{width: 8, unroll: 2, gap: 1, steps: func(i reg.Register, _ int) []step {
		four := func(base reg.Register, j, half int) mem { return element(base, i, 8).Offset(64*j + 32*half) }
		rotate := func(j int, _ []vector) (words []vector) {
			g.PREFETCHT0(four(src, j, 0).Offset(keysAhead))
			for half := range 2 {
				x, a, b := g.YMM(), g.YMM(), g.YMM()
				g.VPSHUFD(u8(0xb1), four(src, j, half), x)
				g.VPXOR(secret, x, x)
				g.VPSLLQ(u8(49), x, a)
				g.VPSRLQ(u8(64-49), x, b)
				g.VPXOR(a, b, b)
				g.VPSHUFB(rotateLeft24, x, a)
				g.VPXOR(a, x, x)
				g.VPXOR(b, x, x)
				words = append(words, x)
			}
			return words
		}
		multiply := func(_ int, words []vector) []vector {
			highs := crossTerms(pick(lowHalves, words), pick(highHalves, words))
			for _, x := range words {
				g.VPMULUDQ(low, x, x)
			}
			g.VPADDD(pick(highHalves, words), highs, highs)
			return []vector{pick(lowHalves, words), highs}
		}
		mix := func(_ int, halves []vector) []vector {
			lows, highs, shifted := halves[0], halves[1], g.YMM()
			g.VPSRLD(u8(35-32), highs, shifted) // with the length, it still fits in the low half
			g.VPADDD(length, shifted, shifted)
			g.VPXOR(shifted, lows, lows)
			return []vector{lows, crossTerms(lows, highs)}
		}
		finish := func(j int, halves []vector) []vector {
			for half, join := range []func(...op){g.VPUNPCKLDQ, g.VPUNPCKHDQ} {
				x, a := g.YMM(), g.YMM()
				join(halves[1], halves[0], x)
				g.VPMULUDQ(lowLessOne, x, a) // x itself has the low half once
				g.VPADDQ(a, x, x)
				g.VPSRLQ(u8(28), x, a)
				g.VPXOR(a, x, x)
				g.VMOVDQU(x, four(dst, j, half))
			}
			return nil
		}
		return []step{rotate, multiply, mix, finish}
	}})
	g.leave()
}
