package main

import (
	"github.com/mmcloughlin/avo/reg"
)

// A row holds one word of 16 keys.
const rowSize = 16 * 8

// The initial words and message schedule of RFC 7693.
var (
	blakeIV = []uint64{
		0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
		0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
	}
	blakeSigma = [10][16]uint64{
		{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		{14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
		{11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
		{7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
		{9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
		{2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
		{12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
		{13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
		{6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
		{10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
	}
)

// compressor is BLAKE2b's compression of 16 keys, one in each vector lane.
type compressor struct {
	*gen
	iv, schedule   mem
	out, in, block reg.Register

	states         [][16]reg.VecVirtual // the working words of each vector of keys in flight
	width          int                  // of a vector, in bytes
	move, add, xor func(...op)
	rotate         func(bits int, words []reg.VecVirtual)
}

func genBlake(g *gen) {
	var schedule []uint64 // the offsets of the message's rows, 16 bits each
	for round := range 12 {
		for i := 0; i < 16; i += 4 {
			s := blakeSigma[round%10][i:]
			schedule = append(schedule, (s[0]|s[1]<<16|s[2]<<32|s[3]<<48)*rowSize)
		}
	}
	c := compressor{gen: g, iv: g.data("iv", blakeIV...), schedule: g.data("schedule", schedule...), add: g.VPADDQ}
	shuffles := map[int]mem{
		24: g.data("rotate24", 0x0201000706050403, 0x0a09080f0e0d0c0b, 0x0201000706050403, 0x0a09080f0e0d0c0b),
		16: g.data("rotate16", 0x0100070605040302, 0x09080f0e0d0c0b0a, 0x0100070605040302, 0x09080f0e0d0c0b0a),
	}

	// Two vectors of eight at once: one alone would wait on its own results.
	c.begin("compressAVX512", 64, 2, g.ZMM)
	c.move, c.xor = g.VMOVDQU64, g.VPXORQ
	c.rotate = func(bits int, words []reg.VecVirtual) {
		for _, w := range words {
			g.VPRORQ(u8(bits), w, w)
		}
	}
	c.compress()
	g.leave()

	// Four vectors of four, in turn: one fills every register.
	c.begin("compressAVX2", 32, 1, g.YMM)
	spill := g.AllocLocal(32)
	c.move = func(ops ...op) { g.VMOVDQU(ops[0], ops[1]) }
	c.xor = func(ops ...op) { g.VPXOR(ops[0], ops[1], ops[2]) }
	c.rotate = func(bits int, words []reg.VecVirtual) {
		spare := c.states[0][8]
		if bits == 63 {
			g.VMOVDQU(spare, spill)
			defer g.VMOVDQU(spill, spare)
		}
		for _, w := range words {
			switch bits {
			case 32:
				g.VPSHUFD(u8(0xb1), w, w)
			case 63:
				g.VPSRLQ(u8(63), w, spare)
				g.VPADDQ(w, w, w)
				g.VPOR(spare, w, w)
			default:
				g.VPSHUFB(shuffles[bits], w, w)
			}
		}
	}
	g.loop(u8(4), 1, func(reg.Register) {
		c.compress()
		for _, pointer := range []reg.Register{c.out, c.in, c.block} {
			g.ADDQ(u8(32), pointer)
		}
	})
	g.leave()
}

func (c *compressor) begin(name string, width, vectors int, vector func() reg.VecVirtual) {
	c.function(name, "func(out, in, b *byte)")
	c.out, c.in, c.block = c.argument("out"), c.argument("in"), c.argument("b")
	c.width, c.states = width, make([][16]reg.VecVirtual, vectors)
	for s := range c.states {
		for i := range 16 {
			c.states[s][i] = vector()
		}
	}
}

func (c *compressor) compress() {
	for s, v := range c.states {
		for i := range 8 {
			c.move(at(c.in).Offset(i*rowSize+s*c.width), v[i])
			c.VPBROADCASTQ(c.iv.Offset(8*i), v[8+i])
		}
		c.xor(field(c.block, "block_counter").Offset(s*c.width), v[12], v[12])
		c.xor(field(c.block, "block_final").Offset(s*c.width), v[14], v[14])
	}
	schedule := c.GP64()
	c.LEAQ(c.schedule, schedule)
	c.loop(u32(12*32), 32, func(round reg.Register) {
		for diagonal := range 2 {
			offsets := element(schedule, round, 1).Offset(16 * diagonal)
			c.mix(diagonal, offsets, 32, 24)
			c.mix(diagonal, offsets.Offset(2), 16, 63)
		}
	})
	for s, v := range c.states {
		for i := range 8 {
			c.xor(v[8+i], v[i], v[i])
			c.xor(at(c.in).Offset(i*rowSize+s*c.width), v[i], v[i])
			c.move(v[i], at(c.out).Offset(i*rowSize+s*c.width))
		}
	}
}

// mix is half of the function G, on the four columns or diagonals in step.
func (c *compressor) mix(diagonal int, offsets mem, first, second int) {
	var rows [4][]reg.VecVirtual
	for column := range 4 {
		word := c.GP64()
		c.MOVWQZX(offsets.Offset(4*column), word)
		for s, v := range c.states {
			for r := range rows {
				rows[r] = append(rows[r], v[4*r+(column+r*diagonal)%4])
			}
			c.add(element(c.block, word, 1).Offset(s*c.width), v[column], v[column])
		}
	}
	each := func(instruction func(...op), from, into int) {
		for i, w := range rows[into] {
			instruction(rows[from][i], w, w)
		}
	}
	each(c.add, 1, 0)
	each(c.xor, 0, 3)
	c.rotate(first, rows[3])
	each(c.add, 3, 2)
	each(c.xor, 2, 1)
	c.rotate(second, rows[1])
}
