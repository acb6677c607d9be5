package main

import "github.com/mmcloughlin/avo/reg"

const xxhPrime = 0x9fb21c651e98df25

// ahead is how far past the keys being hashed to prefetch. Runs of hashing are
// too brief and far apart for the CPU's own prefetcher to keep up.
const ahead = 2048

const xxhFixed = "func(h *byte, dst []uint64, src *byte)"

// genXXH writes the vector forms of XXH3's short cases.
func genXXH(g *gen) {
	genXXHAVX512(g)

	g.function("sum8AVX2", xxhFixed)
	dst, n := g.slice("dst")
	src, secret := g.argument("src"), g.YMM()
	g.VPBROADCASTQ(field(g.argument("h"), "Hasher_short"), secret)
	prime, length := g.constant(xxhPrime, g.YMM()), g.constant(8, g.YMM())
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
		g.PREFETCHT0(element(src, i, 8).Offset(ahead))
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
