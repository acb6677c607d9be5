package main

import "github.com/mmcloughlin/avo/reg"

// partitionedRun is Run, in package partitioned.
const partitionedRun = 256

// overlapper writes a kernel that probes one partition while it reduces the
// hashes by the next, for one number of lanes.
type overlapper struct {
	*gen
	table, words, hashes reg.Register
	n                    reg.Register // the number of hashes, and so the distance between a hash's lanes
	positions            reg.Register // a buffer with a word for each hash
	six                  reg.Register
	lanes                int
}

func genPartitionedOverlapped(g *gen) {
	begin := func(name, moreArguments string) overlapper {
		g.function(name, "func(t *byte, words, hashes *uint64, lanes uint8, "+moreArguments+")")
		o := overlapper{gen: g, table: g.argument("t"), words: g.argument("words"), hashes: g.argument("hashes"), six: g.GP64()}
		g.MOVL(u32(6), o.six.(reg.GP).As32())
		return o
	}
	eachWidth := func(o overlapper, widths []int, body func(overlapper)) {
		g.choose(g.Load(g.Param("lanes"), g.GP8()), widths, func(lanes int) {
			o.lanes = lanes
			body(o)
			g.leave()
		})
	}

	o := begin("addAndReduce", "n int")
	g.Attributes(0) // the frame needs a stack check
	o.n, o.positions = g.argument("n"), g.GP64()
	g.LEAQ(g.AllocLocal(partitionedRun*8+32).Offset(31), o.positions)
	g.ANDQ(i8(-32), o.positions)
	eachWidth(o, []int{1, 2, 3, 4}, overlapper.add)

	o = begin("siftAndReduce", "start uint64, next int, positions, candidates *uint64")
	o.n, o.positions = g.GP64(), g.argument("positions")
	g.MOVQ(i32(partitionedRun), o.n)
	eachWidth(o, []int{2, 3, 4}, overlapper.sift)
}

// reducer loads partition p's column of the table. It returns what stores the
// positions of four hashes from i on: within the partition or, if inArray, within
// the whole array. The arithmetic is that of fold.limbs.
func (o overlapper) reducer(p reg.Register, inArray bool) func(i reg.Register) {
	eight, column := o.GP64(), o.GP64()
	o.MOVQ(p, eight)
	o.SHRQ(u8(3), eight)
	o.IMULQ(field(o.table, "vectorTable_step"), eight)
	o.ADDQ(field(o.table, "vectorTable_rows"), eight)
	o.MOVQ(p, column)
	o.ANDQ(u8(7), column)
	rows, bias := make([]reg.VecVirtual, 2+2*o.lanes+1), o.YMM()
	for r := range rows {
		rows[r] = o.YMM()
		o.VPBROADCASTD(element(eight, column, 4).Offset(32*r), rows[r])
	}
	size, start, digits := rows[0], rows[1], rows[2:]
	o.VPSRLQ(u8(32), start, start)
	o.VPBROADCASTQ(field(o.table, "vectorTable_bias"), bias)

	return func(i reg.Register) {
		fraction, carries, lane := o.YMM(), o.YMM(), element(o.hashes, i, 8)
		for limb := range 2 * o.lanes {
			x, product := o.YMM(), o.YMM()
			if limb%2 == 1 {
				o.VMOVSHDUP(lane, x)
			} else {
				if limb > 0 {
					before := o.GP64()
					o.LEAQ(lane, before)
					lane = element(before, o.n, 8)
				}
				o.VMOVDQU(lane, x)
			}
			o.VPMULUDQ(digits[limb], x, product)
			if limb == 0 {
				o.VPADDQ(product, bias, fraction)
				o.VPMULUDQ(digits[1], x, carries)
				continue
			}
			o.VPADDQ(product, fraction, fraction)
			o.VPMULUDQ(digits[limb+1], x, x)
			o.VPADDQ(x, carries, carries)
		}
		o.VPSRLQ(u8(32), carries, carries)
		o.VPADDQ(carries, fraction, fraction)
		o.VPMULUDQ(size, fraction, fraction)
		o.VPSRLQ(u8(32), fraction, fraction)
		if inArray {
			o.VPADDQ(start, fraction, fraction)
		}
		o.VMOVDQU(fraction, element(o.positions, i, 8))
	}
}

// add goes over every partition. The first pass only reduces, and the last only sets.
func (o overlapper) add() {
	one, p, next, last := o.GP64(), o.GP64(), o.newLabel("next"), o.newLabel("last")
	o.MOVL(u32(1), one.As32())
	set := func(i reg.Register) {
		var bits [4]reg.Register
		for j := range bits {
			bits[j] = o.GP64()
			o.MOVQ(element(o.positions, i, 8).Offset(8*j), bits[j])
		}
		for _, bit := range bits {
			index := o.GP64()
			o.SHRXQ(o.six, bit, index)
			o.SHLXQ(bit, one, bit)
			o.ORQ(bit, element(o.words, index, 8))
		}
	}

	o.XORL(p.As32(), p.As32())
	o.loop(o.n, 4, o.reducer(p, true))
	o.place(next)
	o.INCQ(p)
	o.CMPQ(p, field(o.table, "vectorTable_parts"))
	o.JAE(last)
	reduce := o.reducer(p, true)
	o.loop(o.n, 4, func(i reg.Register) {
		set(i)
		reduce(i)
	})
	o.JMP(next)
	o.place(last)
	o.loop(o.n, 4, set)
}

// sift goes from the last hash to the first, shifting each one's bit into a word.
func (o overlapper) sift() {
	reduce, start, candidates := o.reducer(o.argument("next"), false), o.argument("start"), o.argument("candidates")
	i, found, four := o.GP64(), o.GP64(), o.newLabel("four")
	o.MOVQ(o.n, i)
	o.XORL(found.As32(), found.As32())
	o.place(four)
	o.SUBQ(u8(4), i)
	for j := 3; j >= 0; j-- {
		bit, word := o.GP64(), o.GP64()
		o.MOVQ(element(o.positions, i, 8).Offset(8*j), bit)
		o.ADDQ(start, bit)
		o.SHRXQ(o.six, bit, word)
		o.MOVQ(element(o.words, word, 8), word)
		o.BTQ(bit, word)
		o.ADCQ(found, found)
	}
	reduce(i)
	o.TESTQ(u32(63), i)
	o.JNZ(four)
	w := o.GP64()
	o.SHRXQ(o.six, i, w)
	o.ANDQ(found, element(candidates, w, 8))
	o.TESTQ(i, i)
	o.JNZ(four)
}
