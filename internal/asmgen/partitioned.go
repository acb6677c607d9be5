package main

import "github.com/mmcloughlin/avo/reg"

// genPartitioned writes the probes of the partitioned layout. They are scalar:
// what they have over Go is prefetching, and half the instructions.
func genPartitioned(g *gen) {
	const (
		row   = "func(words *uint64, start uint64, positions []uint64)"
		ahead = "func(words *uint64, start uint64, positions []uint64, nextStart uint64, next *uint64)"
		some  = "func(words *uint64, start uint64, positions *uint64, candidates []uint8)"
	)
	var words, start, positions, candidates, n, shift reg.Register
	begin := func(name, signature string, shiftBy int32) {
		g.function(name, signature)
		words, start, shift = g.argument("words"), g.argument("start"), g.GP64()
		g.MOVQ(i32(shiftBy), shift)
		if signature == row || signature == ahead {
			positions, n = g.slice("positions")
		} else {
			positions = g.argument("positions")
			candidates, n = g.slice("candidates")
		}
	}
	// locate returns a position's bit in the partition at first, and that shifted right.
	locate := func(first reg.Register, position mem) (bit, index reg.Register) {
		bit, index = g.GP64(), g.GP64()
		g.MOVQ(position, bit)
		g.ADDQ(first, bit)
		g.SHRXQ(shift, bit, index)
		return bit, index
	}
	candidate := func(i reg.Register, j int) reg.GPVirtual {
		index := g.GP64()
		g.MOVBQZX(element(candidates, i, 1).Offset(j), index)
		return index
	}
	prefetch := func(position mem) {
		_, index := locate(start, position)
		g.PREFETCHT1(element(words, index, 1))
	}

	begin("prefetchAll", row, 3)
	g.unrolled(n, 4, func(i reg.Register, count int) {
		for j := range count {
			prefetch(element(positions, i, 8).Offset(8 * j))
		}
	})
	g.RET()

	begin("prefetchSome", some, 3)
	g.unrolled(n, 4, func(i reg.Register, count int) {
		for j := range count {
			prefetch(element(positions, candidate(i, j), 8))
		}
	})
	g.RET()

	var one reg.Register
	beginSetting := func(name, signature string) {
		begin(name, signature, 6)
		one = g.GP64()
		g.MOVQ(i32(1), one)
	}
	set := func(i reg.Register, count int) {
		bits := make([]reg.Register, count)
		for j := range bits {
			bits[j] = g.GP64()
			g.MOVQ(element(positions, i, 8).Offset(8*j), bits[j])
		}
		for _, bit := range bits {
			index := g.GP64()
			g.ADDQ(start, bit)
			g.SHRXQ(shift, bit, index)
			g.SHLXQ(bit, one, bit)
			g.ORQ(bit, element(words, index, 8))
		}
	}

	beginSetting("setAll", row)
	g.unrolled(n, 4, set)
	g.RET()

	beginSetting("setAllAhead", ahead)
	nextStart, next := g.argument("nextStart"), g.argument("next")
	g.unrolled(n, 4, func(i reg.Register, count int) {
		for j := range count {
			_, index := locate(nextStart, element(next, i, 8).Offset(8*j))
			g.PREFETCHT1(element(words, index, 8))
		}
		set(i, count)
	})
	g.RET()

	begin("siftSome", some+" int", 6)
	kept := g.GP64()
	g.MOVQ(candidates, kept)
	g.unrolled(n, 4, func(i reg.Register, count int) {
		for j := range count {
			index := candidate(i, j)
			bit, word := locate(start, element(positions, index, 8))
			g.MOVB(index.As8(), at(kept))
			g.MOVQ(element(words, word, 8), word)
			g.BTQ(bit, word)
			g.ADCQ(u8(0), kept)
		}
	})
	g.SUBQ(candidates, kept)
	g.Store(kept, g.ReturnIndex(0))
	g.RET()
}
