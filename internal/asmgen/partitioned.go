package main

import "github.com/mmcloughlin/avo/reg"

// genPartitioned writes the kernels of the partitioned layout. Those in this file
// are scalar. They beat Go because they can prefetch, and need half the instructions.
func genPartitioned(g *gen) {
	const (
		row   = "func(words *uint64, start uint64, positions []uint64)"
		ahead = "func(words *uint64, start uint64, positions []uint64, nextStart uint64, next *uint64)"
	)
	var words, start, positions, n, shift reg.Register
	begin := func(name, signature string, shiftBy int32) {
		g.function(name, signature)
		words, start, shift = g.argument("words"), g.argument("start"), g.GP64()
		g.MOVQ(i32(shiftBy), shift)
		positions, n = g.slice("positions")
	}
	// locate returns the index of a position's bit, in the partition that starts at
	// first, and the index of the byte or word that holds it, as shift decides.
	locate := func(first reg.Register, position mem) (bit, index reg.Register) {
		bit, index = g.GP64(), g.GP64()
		g.MOVQ(position, bit)
		g.ADDQ(first, bit)
		g.SHRXQ(shift, bit, index)
		return bit, index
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

	genCandidates(g)
	genReduceAndSift(g)
	genPartitionedSingle(g)
	genPartitionedOverlapped(g)

}

// genCandidates writes the kernels that take a set of candidates, as four words
// with a bit for each position.
func genCandidates(g *gen) {
	const signature = "func(words *uint64, start uint64, positions *uint64, candidates *uint64)"
	var words, start, positions, six reg.Register
	// eachWord runs body on each word of the set that is not empty, with
	// positions pointing to the 64 that the word stands for.
	eachWord := func(name string, body func(members reg.Register, stored mem)) {
		g.function(name, signature)
		words, start, positions, six = g.argument("words"), g.argument("start"), g.argument("positions"), g.GP64()
		candidates := g.argument("candidates")
		g.MOVQ(i32(6), six)
		g.loop(u8(4), 1, func(w reg.Register) {
			members, empty := g.GP64(), g.newLabel("empty")
			g.MOVQ(element(candidates, w, 8), members)
			g.TESTQ(members, members)
			g.JZ(empty)
			body(members, element(candidates, w, 8))
			g.place(empty)
			g.ADDQ(u32(64*8), positions)
		})
		g.RET()
	}
	// locate returns a position's bit in the array, and the word that holds it.
	locate := func(position mem) (bit reg.Register, word mem) {
		bit, index := g.GP64(), g.GP64()
		g.MOVQ(position, bit)
		g.ADDQ(start, bit)
		g.SHRXQ(six, bit, index)
		return bit, element(words, index, 8)
	}
	// test sets the carry flag to a position's bit.
	test := func(position mem) {
		bit, word := locate(position)
		g.MOVQ(word, word.Index)
		g.BTQ(bit, word.Index)
	}

	eachWord("prefetchCandidates", func(members reg.Register, _ mem) {
		g.eachMember(members, func(i reg.Register) {
			_, word := locate(element(positions, i, 8))
			g.PREFETCHT1(word)
		})
	})

	// No address here depends on a bit that was loaded, so the loads all overlap.
	eachWord("siftCandidates", func(members reg.Register, stored mem) {
		kept, some, done := g.GP64(), g.newLabel("some"), g.newLabel("done")
		g.XORL(kept.As32(), kept.As32())
		g.CMPQ(members, i8(-1))
		g.JNE(some)
		// All 64 are candidates. Shift in their bits, from the last to the first.
		last := g.GP64()
		g.LEAQ(at(positions).Offset(63*8), last)
		g.loop(u8(64), 8, func(reg.Register) {
			for j := range 8 {
				test(at(last).Offset(-8 * j))
				g.ADCQ(kept, kept)
			}
			g.SUBQ(u8(8*8), last)
		})
		g.JMP(done)

		g.place(some)
		g.eachMember(members, func(i reg.Register) {
			with := g.GP64()
			g.BLSIQ(members, with)
			g.ORQ(kept, with)
			test(element(positions, i, 8))
			g.CMOVQCS(with, kept)
		})
		g.place(done)
		g.MOVQ(kept, stored)
	})
}

// genReduceAndSift writes siftCandidates for several partitions, with the
// arithmetic of fastmod's Divisor.Mod in place of a list of positions.
func genReduceAndSift(g *gen) {
	g.function("reduceAndSift", "func(words *uint64, parts []byte, hashes, candidates *uint64)")
	words, candidates := g.argument("words"), g.argument("candidates")
	part, parts := g.slice("parts")
	g.loop(parts, 1, func(reg.Register) {
		hashes := g.argument("hashes")
		g.loop(u8(4), 1, func(w reg.Register) {
			members, kept, empty := g.GP64(), g.GP64(), g.newLabel("empty")
			g.MOVQ(element(candidates, w, 8), members)
			g.TESTQ(members, members)
			g.JZ(empty)
			g.XORL(kept.As32(), kept.As32())
			g.eachMember(members, func(i reg.Register) {
				bit, x := reg.RDX, g.GP64()
				g.MOVQ(element(hashes, i, 8), bit)
				g.MULXQ(field(part, "partition_reciprocal"), x, x) // the quotient, or one less
				g.IMULQ(field(part, "partition_modulus"), x)
				g.SUBQ(x, bit)
				g.MOVQ(bit, x)
				g.SUBQ(field(part, "partition_modulus"), x)
				g.CMOVQCC(x, bit)
				g.ADDQ(field(part, "partition_start"), bit)
				g.MOVQ(bit, x)
				g.SHRQ(u8(6), x)
				g.MOVQ(element(words, x, 8), x)
				g.BLSIQ(members, i)
				g.ORQ(kept, i)
				g.BTQ(bit, x)
				g.CMOVQCS(i, kept)
			})
			g.MOVQ(kept, element(candidates, w, 8))
			g.place(empty)
			g.ADDQ(u32(64*8), hashes)
		})
		g.LEAQ(field(part, "partition__size"), part)
	})
	g.RET()
}

// eachMember runs body on the index of each bit in a set that is not empty. It
// clears each bit after its turn.
func (g *gen) eachMember(set reg.Register, body func(i reg.Register)) {
	i, top := g.GP64(), g.newLabel("member")
	g.place(top)
	g.TZCNTQ(set, i)
	body(i)
	g.BLSRQ(set, set)
	g.JNZ(top)
}
