package main

import "github.com/mmcloughlin/avo/reg"

// genPartitioned writes the prefetches of the partitioned layout, which Go has
// no way to express.
func genPartitioned(g *gen) {
	prefetch := func(words, start reg.Register, position mem) {
		bit := g.GP64()
		g.MOVQ(position, bit)
		g.ADDQ(start, bit)
		g.SHRQ(u8(3), bit)
		g.PREFETCHT1(element(words, bit, 1))
	}

	g.function("prefetchAll", "func(words *uint64, start uint64, positions []uint64)")
	words, start := g.argument("words"), g.argument("start")
	positions, n := g.slice("positions")
	g.loop(n, 1, func(i reg.Register) { prefetch(words, start, element(positions, i, 8)) })
	g.RET()

	g.function("prefetchSome", "func(words *uint64, start uint64, positions *uint64, candidates []uint8)")
	words, start, positions = g.argument("words"), g.argument("start"), g.argument("positions")
	candidates, n := g.slice("candidates")
	g.loop(n, 1, func(i reg.Register) {
		candidate := g.GP64()
		g.MOVBQZX(element(candidates, i, 1), candidate)
		prefetch(words, start, element(positions, candidate, 8))
	})
	g.RET()
}
