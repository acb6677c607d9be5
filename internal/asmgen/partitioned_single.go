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

// genAddOneLane writes a batch add for hashes of one lane. Setting bits waits on
// the cache and leaves the multipliers idle, so the loop that sets one
// partition's bits also works out the next partition's.
func genAddOneLane(g *gen) {
	g.function("addOneLane", "func(t *byte, words *uint64, hashes []uint64)")
	g.Attributes(0) // the frame needs a stack check
	table, words, bits := g.argument("t"), g.argument("words"), g.GP64()
	g.LEAQ(g.AllocLocal(256*8+32).Offset(31), bits)
	g.ANDQ(i8(-32), bits)
	hashes, n := g.slice("hashes")
	one, six, bias := g.GP64(), g.GP64(), g.YMM()
	g.MOVL(u32(1), one.As32())
	g.MOVL(u32(6), six.As32())
	g.VPBROADCASTQ(field(table, "vectorTable_bias"), bias)

	// reducer returns what stores the bits of four hashes in partition p.
	reducer := func(p reg.Register) func(i reg.Register) {
		column, within := g.GP64(), g.GP64()
		g.MOVQ(p, column)
		g.SHRQ(u8(3), column)
		g.IMULQ(field(table, "vectorTable_step"), column)
		g.ADDQ(field(table, "vectorTable_rows"), column)
		g.MOVQ(p, within)
		g.ANDQ(u8(7), within)
		var rows [5]reg.VecVirtual
		for r := range rows {
			rows[r] = g.YMM()
			g.VPBROADCASTD(element(column, within, 4).Offset(32*r), rows[r])
		}
		size, start, digits := rows[0], rows[1], rows[2:]
		g.VPSRLQ(u8(32), start, start)
		return func(i reg.Register) {
			low, high, fraction, product := g.YMM(), g.YMM(), g.YMM(), g.YMM()
			g.VMOVDQU(element(hashes, i, 8), low)
			g.VMOVSHDUP(element(hashes, i, 8), high)
			g.VPMULUDQ(digits[0], low, fraction)
			g.VPMULUDQ(digits[1], high, product)
			g.VPADDQ(product, fraction, fraction)
			g.VPADDQ(bias, fraction, fraction)
			g.VPMULUDQ(digits[1], low, low)
			g.VPMULUDQ(digits[2], high, high)
			g.VPADDQ(high, low, low)
			g.VPSRLQ(u8(32), low, low) // the carries
			g.VPADDQ(low, fraction, fraction)
			g.VPMULUDQ(size, fraction, fraction)
			g.VPSRLQ(u8(32), fraction, fraction)
			g.VPADDQ(start, fraction, fraction)
			g.VMOVDQA(fraction, element(bits, i, 8))
		}
	}
	// set sets four stored bits. Once they are in registers, it runs replace.
	set := func(i reg.Register, replace func(i reg.Register)) {
		var four [4]reg.Register
		for j := range four {
			four[j] = g.GP64()
			g.MOVQ(element(bits, i, 8).Offset(8*j), four[j])
		}
		replace(i)
		for _, bit := range four {
			index := g.GP64()
			g.SHRXQ(six, bit, index)
			g.SHLXQ(bit, one, bit)
			g.ORQ(bit, element(words, index, 8))
		}
	}

	p, next, last := g.GP64(), g.newLabel("next"), g.newLabel("last")
	g.XORL(p.As32(), p.As32())
	g.loop(n, 4, reducer(p))
	g.place(next)
	g.INCQ(p)
	g.CMPQ(p, field(table, "vectorTable_parts"))
	g.JAE(last)
	reduce := reducer(p)
	g.loop(n, 4, func(i reg.Register) { set(i, reduce) })
	g.JMP(next)
	g.place(last)
	g.loop(n, 4, func(i reg.Register) { set(i, func(reg.Register) {}) })
	g.leave()
}
