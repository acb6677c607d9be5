package main

import "github.com/mmcloughlin/avo/reg"

// The kernels in this file compress one block of one key.

const blakeOneBlock = "func(out, in, message *uint64, count, final uint64)"

// genBlakeRows writes a kernel that keeps each row of BLAKE2b's 4×4 matrix in
// a vector. Its time is the length of one chain of dependent instructions.
// It reads the first words of the message, and takes the rest as zero.
func genBlakeRows(g *gen, tables blakeTables, name string, words int, avx512 bool) {
	g.function(name, blakeOneBlock)
	in, message := g.argument("in"), g.argument("message")
	a, b, c, d := g.YMM(), g.YMM(), g.YMM(), g.YMM()
	g.VMOVDQU(at(in), a)
	g.VMOVDQU(at(in).Offset(32), b)
	g.VMOVDQU(tables.iv, c)
	g.VMOVQ(g.argument("count"), d.AsX())
	final := g.XMM()
	g.VMOVQ(g.argument("final"), final)
	g.VINSERTI128(u8(1), final, d, d)
	g.VPXOR(tables.iv.Offset(32), d, d)

	rotate := func(bits int, row reg.VecVirtual) { g.VPRORQ(u8(bits), row, row) }
	if !avx512 {
		shuffles := map[int]op{24: g.YMM(), 16: g.YMM()}
		g.VMOVDQU(tables.shuffles[24], shuffles[24])
		g.VMOVDQU(tables.shuffles[16], shuffles[16])
		rotate = func(bits int, row reg.VecVirtual) { g.rotateAVX2(bits, row, g.YMM(), shuffles) }
	}
	zero := g.YMM()
	g.VPXOR(zero, zero, zero)

	// addWords adds message word indexes[lane] to each lane of the first row.
	addWords := func(indexes [4]int) {
		sum := zero
		for lane, index := range indexes {
			if index >= words {
				continue
			}
			word := g.YMM()
			g.VPBROADCASTQ(at(message).Offset(8*index), word)
			if sum != zero || words < blakeBlockWords { // else every lane is about to be filled
				g.VPBLENDD(u8(3<<(2*lane)), word, sum, word)
			}
			sum = word
		}
		if sum != zero {
			g.VPADDQ(sum, a, a)
		}
	}
	for round := range blakeRounds {
		for diagonal := range 2 {
			for half, bits := range blakeRotations {
				var indexes [4]int
				for lane := range indexes {
					indexes[lane] = blakeWord(round, diagonal, (lane+4-diagonal)%4, half)
				}
				addWords(indexes)
				g.VPADDQ(b, a, a)
				g.VPXOR(a, d, d)
				rotate(bits[0], d)
				g.VPADDQ(d, c, c)
				g.VPXOR(c, b, b)
				rotate(bits[1], b)
			}
			// Turn the diagonals into columns, or back. The second row is the last
			// to be ready and the first to be needed, so the others move around it.
			const left, right, swap = 0x39, 0x93, 0x4e
			g.VPERMQ([]u8{right, left}[diagonal], a, a)
			g.VPERMQ(u8(swap), d, d)
			g.VPERMQ([]u8{left, right}[diagonal], c, c)
		}
	}
	out := g.argument("out")
	for i, rows := range [][2]reg.VecVirtual{{a, c}, {b, d}} {
		g.VPXOR(at(in).Offset(32*i), rows[0], rows[0])
		g.VPXOR(rows[1], rows[0], rows[0])
		g.VMOVDQU(rows[0], at(out).Offset(32*i))
	}
	g.leave()
}

// genBlakeScalar writes a kernel in general registers. There are too few for
// the 16 working words, so two words of the third row wait on the stack.
func genBlakeScalar(g *gen, tables blakeTables, name string) {
	g.function(name, blakeOneBlock)
	thirdRow, copied := g.AllocLocal(4*8), g.AllocLocal(8*blakeBlockWords)
	message := g.argument("message")
	for i := range blakeBlockWords {
		word := g.GP64()
		g.MOVQ(at(message).Offset(8*i), word)
		g.MOVQ(word, copied.Offset(8*i))
	}
	var v [16]reg.Register
	for i := range v {
		v[i] = g.GP64()
	}
	in := g.argument("in")
	for i := range 8 {
		g.MOVQ(at(in).Offset(8*i), v[i])
	}
	for _, i := range []int{2, 3, 0, 1} {
		g.MOVQ(tables.iv.Offset(8*i), v[8+i])
		if i >= 2 {
			g.MOVQ(v[8+i], thirdRow.Offset(8*i))
		}
	}
	for i := range 4 {
		g.MOVQ(tables.iv.Offset(32+8*i), v[12+i])
	}
	g.XORQ(g.argument("count"), v[12])
	g.XORQ(g.argument("final"), v[14])

	for round := range blakeRounds {
		for diagonal := range 2 {
			for _, pair := range [][]int{{0, 1}, {2, 3}} {
				if pair[0] == 2 { // this pair and the next use the two words that have been waiting
					for i := range 2 {
						leaving, coming := 2*diagonal+i, 2-2*diagonal+i
						g.MOVQ(v[8+leaving], thirdRow.Offset(8*leaving))
						g.MOVQ(thirdRow.Offset(8*coming), v[8+coming])
					}
				}
				for half, bits := range blakeRotations {
					for _, column := range pair {
						word := func(row int) reg.Register { return v[4*row+(column+row*diagonal)%4] }
						a, b, c, d := word(0), word(1), word(2), word(3)
						g.ADDQ(copied.Offset(8*blakeWord(round, diagonal, column, half)), a)
						g.ADDQ(b, a)
						g.XORQ(a, d)
						g.RORXQ(u8(bits[0]), d, d)
						g.ADDQ(d, c)
						g.XORQ(c, b)
						g.RORXQ(u8(bits[1]), b, b)
					}
				}
			}
		}
	}
	for i := range 8 {
		if i == 2 || i == 3 {
			g.XORQ(thirdRow.Offset(8*i), v[i])
		} else {
			g.XORQ(v[8+i], v[i])
		}
	}
	in, out := g.argument("in"), g.argument("out")
	for i := range 8 {
		g.XORQ(at(in).Offset(8*i), v[i])
		g.MOVQ(v[i], at(out).Offset(8*i))
	}
	g.RET()
}
