package main

import "github.com/mmcloughlin/avo/reg"

// genPartitionedSingle writes the kernels that take one hash at a time. The table that
// they read is vectorTable, in package partitioned.
func genPartitionedSingle(g *gen) {
	eachHash := func(name, moreArguments string, body func(hash hashInMemory, words, i reg.Register)) {
		g.function(name, "func(t *byte, words, hashes *uint64, lanes, n int"+moreArguments+")")
		words, n := g.argument("words"), g.argument("n")
		g.loop(n, 1, func(i reg.Register) {
			body(hashInMemory{element(g.argument("hashes"), i, 8), g.argument("lanes"), n}, words, i)
		})
		g.leave()
	}

	g.function("locateOne", "func(t *byte, hash []uint64, indexes *uint32)")
	hash, lanes := g.slice("hash")
	indexes, stride := g.argument("indexes"), g.GP64()
	g.MOVL(u32(1), stride.As32())
	g.eachEightPartitions(hashInMemory{at(hash), lanes, stride}, func(bits reg.VecVirtual, _ reg.Register) {
		g.VMOVDQU(bits, at(indexes))
		g.ADDQ(u8(32), indexes)
	})
	g.leave()

	eachHash("containsEach", ", out *bool", func(hash hashInMemory, words, i reg.Register) {
		present, done := g.GP8(), g.newLabel("done")
		g.eachEightPartitions(hash, func(bits reg.VecVirtual, left reg.Register) {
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
		g.MOVB(present, element(g.argument("out"), i, 1))
	})

	// set sets the bits of a hash. It gives each word and mask to before, first.
	set := func(hash hashInMemory, words reg.Register, before func(word, mask reg.Register)) {
		stored, one := g.AllocLocal(32), g.GP64()
		g.MOVL(u32(1), one.As32())
		g.eachEightPartitions(hash, func(bits reg.VecVirtual, left reg.Register) {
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

	eachHash("addEach", "", func(hash hashInMemory, words, _ reg.Register) {
		set(hash, words, func(_, _ reg.Register) {})
	})

	eachHash("testAndAddEach", ", out *bool", func(hash hashInMemory, words, i reg.Register) {
		fresh := g.GP64()
		g.XORL(fresh.As32(), fresh.As32())
		set(hash, words, func(word, mask reg.Register) {
			missing := g.GP64()
			g.ANDNQ(mask, word, missing)
			g.ORQ(missing, fresh)
		})
		g.TESTQ(fresh, fresh)
		g.SETEQ(element(g.argument("out"), i, 1))
	})
}

// hashInMemory is a hash whose lanes are stride words apart.
type hashInMemory struct {
	first         mem
	lanes, stride reg.Register
}

// eachEightPartitions runs body on the hash's bits in eight partitions at a
// time, as 32-bit indexes into the array. The count in left includes those eight.
//
// The arithmetic is that of fold.limbs. A multiplication takes every other
// 32-bit lane, so even and odd partitions have separate sums.
func (g *gen) eachEightPartitions(hash hashInMemory, body func(bits reg.VecVirtual, left reg.Register)) {
	table, rows, left, top := g.argument("t"), g.GP64(), g.GP64(), g.newLabel("eight")
	g.MOVQ(field(table, "vectorTable_rows"), rows)
	g.MOVQ(field(table, "vectorTable_parts"), left)
	g.place(top)

	loads := [2]func(_, _ op){g.VMOVDQU, func(from, to op) { g.VMOVSHDUP(from, to) }} // even, odd
	var fraction, carries, digit [2]reg.VecVirtual
	digits, lane := g.GP64(), g.GP64()
	g.LEAQ(hash.first, lane)
	g.LEAQ(at(rows).Offset(2*32), digits)
	for side, load := range loads {
		fraction[side], carries[side], digit[side] = g.YMM(), g.YMM(), g.YMM()
		g.VPBROADCASTQ(field(table, "vectorTable_bias"), fraction[side])
		g.VPXOR(carries[side], carries[side], carries[side])
		load(at(digits), digit[side])
	}
	g.loop(hash.lanes, 1, func(reg.Register) {
		for half := range 2 {
			limb, product := g.YMM(), g.YMM()
			g.VPBROADCASTD(at(lane).Offset(4*half), limb)
			for side, load := range loads {
				g.VPMULUDQ(digit[side], limb, product)
				g.VPADDQ(product, fraction[side], fraction[side])
				load(at(digits).Offset(32*(half+1)), digit[side])
				g.VPMULUDQ(digit[side], limb, product)
				g.VPADDQ(product, carries[side], carries[side])
			}
		}
		g.ADDQ(u8(2*32), digits)
		g.LEAQ(element(lane, hash.stride, 8), lane)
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
