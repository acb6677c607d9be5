package main

import "github.com/mmcloughlin/avo/reg"

const xxhPrime = 0x9fb21c651e98df25

// genXXH writes the vector forms of Hasher.SumUint64.
func genXXH(g *gen) {
	const signature = "func(dst []uint64, src *byte, secret uint64)"

	g.function("sum8AVX512", signature)
	dst, n := g.slice("dst")
	src, secret := g.argument("src"), g.ZMM()
	g.VPBROADCASTQ(g.argument("secret"), secret)
	prime, length := g.constant(xxhPrime, g.ZMM()), g.constant(8, g.ZMM())
	g.loop(n, 8, func(i reg.Register) {
		x, a, b := g.ZMM(), g.ZMM(), g.ZMM()
		g.VPROLQ(u8(32), element(src, i, 8), x)
		g.VPXORQ(secret, x, x)
		g.VPROLQ(u8(49), x, a)
		g.VPROLQ(u8(24), x, b)
		g.VPTERNLOGQ(u8(0x96), a, b, x)
		g.VPMULLQ(prime, x, x)
		g.VPSRLQ(u8(35), x, a)
		g.VPADDQ(length, a, a)
		g.VPXORQ(a, x, x)
		g.VPMULLQ(prime, x, x)
		g.VPSRLQ(u8(28), x, a)
		g.VPXORQ(a, x, x)
		g.VMOVDQU64(x, element(dst, i, 8))
	})
	g.leave()

	g.function("sum8AVX2", signature)
	dst, n = g.slice("dst")
	src, secret = g.argument("src"), g.YMM()
	g.VMOVQ(g.argument("secret"), secret.AsX())
	g.VPBROADCASTQ(secret.AsX(), secret)
	prime, length = g.constant(xxhPrime, g.YMM()), g.constant(8, g.YMM())
	primeHigh := g.constant(xxhPrime>>32, g.YMM())
	multiply := func(x reg.VecVirtual) {
		a, b := g.YMM(), g.YMM()
		g.VPSHUFD(u8(0xb1), x, a)
		g.VPMULUDQ(prime, a, a)
		g.VPMULUDQ(primeHigh, x, b)
		g.VPADDQ(a, b, a)
		g.VPSLLQ(u8(32), a, a)
		g.VPMULUDQ(prime, x, x)
		g.VPADDQ(a, x, x)
	}
	g.loop(n, 4, func(i reg.Register) {
		key, x, a := g.YMM(), g.YMM(), g.YMM()
		g.VPSHUFD(u8(0xb1), element(src, i, 8), key)
		g.VPXOR(secret, key, key)
		g.VMOVDQA(key, x)
		for _, bits := range []u8{49, 24} {
			g.VPSLLQ(bits, key, a)
			g.VPXOR(a, x, x)
			g.VPSRLQ(64-bits, key, a)
			g.VPXOR(a, x, x)
		}
		multiply(x)
		g.VPSRLQ(u8(35), x, a)
		g.VPADDQ(length, a, a)
		g.VPXOR(a, x, x)
		multiply(x)
		g.VPSRLQ(u8(28), x, a)
		g.VPXOR(a, x, x)
		g.VMOVDQU(x, element(dst, i, 8))
	})
	g.leave()
}
