package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

// sumOfProducts writes Array.sumOfProductsPortable, with a partition in each
// lane of two vectors.
func (g *gen) sumOfProducts() {
	g.function("sumOfProductsAVX512", "func(blocks []uint64, lasts *uint64, used uint64) float64")
	blocks, n := g.slice("blocks")
	lasts := g.argument("lasts")
	g.KMOVQ(g.argument("used"), reg.K1)
	g.KSHIFTRW(u8(8), reg.K1, reg.K2)
	zero, sum, one, low6 := g.ZMM(), g.ZMM(), g.constant(math.Float64bits(1), g.ZMM()), g.constant(63, g.ZMM())
	g.VPXORQ(zero, zero, zero)
	g.VPXORQ(sum, sum, sum)
	var words, shifts [2]vector
	for i := range words {
		words[i], shifts[i] = g.ZMM(), g.ZMM()
		g.VMOVDQU64(at(lasts).Offset(64*i), words[i])
		g.VPANDNQ(low6, words[i], shifts[i])
		g.VPSRLQ(u8(6), words[i], words[i])
	}
	g.loop(n, 8, func(i reg.Register) {
		block, before, product, t := g.ZMM(), g.ZMM(), g.ZMM(), g.ZMM()
		g.VMOVDQU64(element(blocks, i, 8), block)
		g.VPOPCNTQ(block, before)
		g.VALIGNQ(u8(7), zero, before, before)
		for _, lanes := range []u8{1, 2, 4} {
			g.VALIGNQ(8-lanes, zero, before, t)
			g.VPADDQ(t, before, before)
		}
		g.VMOVAPD(one, product)
		counted := zero
		for i, used := range []reg.Register{reg.K1, reg.K2} {
			through := g.ZMM()
			g.VPERMQ(block, words[i], through)
			g.VPSLLVQ(shifts[i], through, through)
			g.VPOPCNTQ(through, through)
			g.VPERMQ(before, words[i], t)
			g.VPADDQ(t, through, through)
			g.VALIGNQ(u8(7), counted, through, t)
			g.VPSUBQ(t, through, t)
			g.VCVTQQ2PD(t, t)
			g.VMULPD(t, product, used, product)
			counted = through
		}
		for _, lanes := range []u8{4, 2, 1} {
			g.VALIGNQ(lanes, product, product, t)
			g.VMULPD(t, product, product)
		}
		g.VADDPD(product, sum, sum)
	})
	result, _ := g.ReturnIndex(0).Resolve()
	g.VMOVSD(sum.AsX(), result.Addr)
	g.leave()
}
