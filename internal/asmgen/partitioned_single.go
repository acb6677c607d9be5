package main

import "github.com/mmcloughlin/avo/reg"

// genPartitionedSingle writes the kernels that take one hash. The table that
// they read is vectorTable, in package partitioned.
func genPartitionedSingle(g *gen) {
	const signature = "func(t *byte, hash []uint64, words *uint64)"

	g.function("locateOne", "func(t *byte, hash []uint64, indexes *uint32)")
	indexes := g.argument("indexes")
	g.eachEightPartitions(func(bits reg.VecVirtual, _ reg.Register) {
		g.VMOVDQU(bits, at(indexes))
		g.ADDQ(u8(32), indexes)
	})
	g.leave()

	g.function("containsOne", signature+" bool")
	words, present, done := g.argument("words"), g.GP8(), g.newLabel("done")
	g.eachEightPartitions(func(bits reg.VecVirtual, left reg.Register) {
		index, all, found, signs := g.YMM(), g.YMM(), g.YMM(), g.GP32()
		g.VPSRLD(u8(5), bits, index)
		g.VPCMPEQD(all, all, all)
		g.VPSRLD(u8(27), all, found) // 31 in each lane
		g.VPANDN(found, bits, bits)  // how far each bit is from the top of its 32
		g.VPGATHERDD(all, element(words, index, 4), found)
		g.VPSLLVD(bits, found, found)
		g.VMOVMSKPS(found, signs)
		g.CMPL(signs, u32(0xff))
		g.SETEQ(present)
		// Branch on the answer only if there are more partitions to save.
		g.CMPQ(left, u8(8))
		g.JLE(done)
		g.TESTB(present, present)
		g.JZ(done)
	})
	g.place(done)
	g.Store(present, g.ReturnIndex(0))
	g.leave()

	// set sets the hash's bits. It gives each word and mask to before, first.
	set := func(before func(word, mask reg.Register)) {
		words, stored, one := g.argument("words"), g.AllocLocal(32), g.GP64()
		g.MOVL(u32(1), one.As32())
		g.eachEightPartitions(func(bits reg.VecVirtual, left reg.Register) {
			done := g.newLabel("done")
			g.VMOVDQU(bits, stored)
			for i := range 8 {
				if i > 0 {
					g.CMPQ(left, u8(i))
					g.JEQ(done)
				}
				index, mask, word := g.GP64(), g.GP64(), g.GP64()
				g.MOVL(stored.Offset(4*i), index.As32())
				g.SHLXQ(index, one, mask)
				g.SHRL(u8(6), index.As32())
				g.MOVQ(element(words, index, 8), word)
				before(word, mask)
				g.ORQ(mask, word)
				g.MOVQ(word, element(words, index, 8))
			}
			g.place(done)
		})
	}

	g.function("addOne", signature)
	set(func(_, _ reg.Register) {})
	g.leave()

	g.function("testAndAddOne", signature+" bool")
	fresh, present := g.GP64(), g.GP8()
	g.XORL(fresh.As32(), fresh.As32())
	set(func(word, mask reg.Register) {
		missing := g.GP64()
		g.ANDNQ(mask, word, missing)
		g.ORQ(missing, fresh)
	})
	g.TESTQ(fresh, fresh)
	g.SETEQ(present)
	g.Store(present, g.ReturnIndex(0))
	g.leave()
}

// eachEightPartitions runs body on the hash's bits in eight partitions at a
// time, as 32-bit indexes into the array. The count in left includes those eight.
//
// The arithmetic is that of fold.limbs. A multiplication takes every other
// 32-bit lane, so even and odd partitions have separate sums.
func (g *gen) eachEightPartitions(body func(bits reg.VecVirtual, left reg.Register)) {
	table, rows, left, top := g.argument("t"), g.GP64(), g.GP64(), g.newLabel("eight")
	hash, lanes := g.slice("hash")
	g.MOVQ(field(table, "vectorTable_rows"), rows)
	g.MOVQ(field(table, "vectorTable_parts"), left)
	g.place(top)

	loads := [2]func(_, _ op){g.VMOVDQU, func(from, to op) { g.VMOVSHDUP(from, to) }} // even, odd
	var fraction, carries, digit [2]reg.VecVirtual
	digits := g.GP64()
	g.LEAQ(at(rows).Offset(2*32), digits)
	for side, load := range loads {
		fraction[side], carries[side], digit[side] = g.YMM(), g.YMM(), g.YMM()
		g.VPBROADCASTQ(field(table, "vectorTable_bias"), fraction[side])
		g.VPXOR(carries[side], carries[side], carries[side])
		load(at(digits), digit[side])
	}
	g.loop(lanes, 1, func(lane reg.Register) {
		for half := range 2 {
			limb, product := g.YMM(), g.YMM()
			g.VPBROADCASTD(element(hash, lane, 8).Offset(4*half), limb)
			for side, load := range loads {
				g.VPMULUDQ(digit[side], limb, product)
				g.VPADDQ(product, fraction[side], fraction[side])
				load(at(digits).Offset(32*(half+1)), digit[side])
				g.VPMULUDQ(digit[side], limb, product)
				g.VPADDQ(product, carries[side], carries[side])
			}
		}
		g.ADDQ(u8(2*32), digits)
	})
	for side, load := range loads {
		size := g.YMM()
		load(at(rows), size)
		g.VPSRLQ(u8(32), carries[side], carries[side])
		g.VPADDQ(carries[side], fraction[side], fraction[side])
		g.VPMULUDQ(size, fraction[side], fraction[side]) // the remainder is the top half
	}
	bits := g.YMM()
	g.VPSRLQ(u8(32), fraction[0], bits)
	g.VPBLENDD(u8(0xaa), fraction[1], bits, bits)
	g.VPADDD(at(rows).Offset(32), bits, bits)
	body(bits, left)

	g.ADDQ(field(table, "vectorTable_step"), rows)
	g.SUBQ(u8(8), left)
	g.JG(top)
}
