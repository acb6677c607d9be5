package main

import "github.com/mmcloughlin/avo/reg"

// genPartitioned writes the probes of the partitioned layout. They are scalar:
// what they have over Go is prefetching, and half the instructions.
func genPartitioned(g *gen) {
	const (
		row  = "func(words *uint64, start uint64, positions []uint64)"
		some = "func(words *uint64, start uint64, positions *uint64, candidates []uint8)"
	)
	var words, start, positions, candidates, n, shift reg.Register
	begin := func(name, signature string, shiftBy int32) {
		g.function(name, signature)
		words, start, shift = g.argument("words"), g.argument("start"), g.GP64()
		g.MOVQ(i32(shiftBy), shift)
		if signature == row {
			positions, n = g.slice("positions")
		} else {
			positions = g.argument("positions")
			candidates, n = g.slice("candidates")
		}
	}
	// locate returns a position's bit, and that shifted right.
	locate := func(position mem) (bit, index reg.Register) {
		bit, index = g.GP64(), g.GP64()
		g.MOVQ(position, bit)
		g.ADDQ(start, bit)
		g.SHRXQ(shift, bit, index)
		return bit, index
	}
	candidate := func(i reg.Register, j int) reg.GPVirtual {
		index := g.GP64()
		g.MOVBQZX(element(candidates, i, 1).Offset(j), index)
		return index
	}
	prefetch := func(position mem) {
		_, index := locate(position)
		g.PREFETCHT1(element(words, index, 1))
	}

	begin("prefetchAll", row, 3)
	g.unrolled(n, func(i reg.Register, j int) { prefetch(element(positions, i, 8).Offset(8 * j)) })
	g.RET()

	begin("prefetchSome", some, 3)
	g.unrolled(n, func(i reg.Register, j int) { prefetch(element(positions, candidate(i, j), 8)) })
	g.RET()

	begin("setAll", row, 6)
	one := g.GP64()
	g.MOVQ(i32(1), one)
	g.unrolled(n, func(i reg.Register, j int) {
		bit, index := locate(element(positions, i, 8).Offset(8 * j))
		g.SHLXQ(bit, one, bit)
		g.ORQ(bit, element(words, index, 8))
	})
	g.RET()

	begin("siftSome", some+" int", 6)
	kept := g.GP64()
	g.MOVQ(candidates, kept)
	g.unrolled(n, func(i reg.Register, j int) {
		index := candidate(i, j)
		bit, word := locate(element(positions, index, 8))
		g.MOVB(index.As8(), at(kept))
		g.MOVQ(element(words, word, 8), word)
		g.BTQ(bit, word)
		g.ADCQ(u8(0), kept)
	})
	g.SUBQ(candidates, kept)
	g.Store(kept, g.ReturnIndex(0))
	g.RET()
}

// unrolled runs body for each element i+j below n, four at a time while it can.
func (g *gen) unrolled(n reg.Register, body func(i reg.Register, j int)) {
	i, limit := g.GP64(), g.GP64()
	g.XORL(i.As32(), i.As32())
	for _, step := range []int{4, 1} {
		top, test := g.newLabel("loop"), g.newLabel("test")
		g.MOVQ(n, limit)
		g.ANDQ(i8(-step), limit)
		g.JMP(test)
		g.place(top)
		for j := range step {
			body(i, j)
		}
		g.ADDQ(u8(step), i)
		g.place(test)
		g.CMPQ(i, limit)
		g.JB(top)
	}
}
