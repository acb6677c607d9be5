package main

import "github.com/mmcloughlin/avo/reg"

// The kernels in this file work on a group of up to 16 keys, one in each vector
// lane. In memory, a row holds the same word of every key in the group.
const rowSize = 16 * 8

// compressor writes BLAKE2b's compression of a group.
type compressor struct {
	*gen
	blakeTables
	schedule       mem // for each addition, where its row lies in the block, in 16 bits
	out, in, block reg.Register

	states         [][16]reg.VecVirtual // the working words of each vector of keys in flight
	width          int                  // of a vector, in bytes
	move, add, xor func(...op)
	rotate         func(bits int, words []reg.VecVirtual)
}

func genBlakeBatch(g *gen, tables blakeTables) {
	var schedule []uint64
	for round := range blakeRounds {
		for i := 0; i < 16; i += 4 {
			s := blakeSigma[round%10][i:]
			schedule = append(schedule, (s[0]|s[1]<<16|s[2]<<32|s[3]<<48)*rowSize)
		}
	}
	c := &compressor{gen: g, blakeTables: tables, schedule: g.data("schedule", schedule...), add: g.VPADDQ}
	c.avx512("compressAVX512", 2)
	c.avx512("compressEightAVX512", 1)
	c.avx2("compressAVX2", c.loopedRounds)
	c.avx2("compressShortAVX2", c.shortRounds)
}

// avx512 takes one or two vectors of eight keys at once. Two are quicker for each
// key, because one alone waits on its own results.
func (c *compressor) avx512(name string, vectors int) {
	c.begin(name, "func(out, in, b *byte)", 64, vectors, c.ZMM)
	c.move, c.xor = c.VMOVDQU64, c.VPXORQ
	c.rotate = func(bits int, words []reg.VecVirtual) {
		for _, w := range words {
			c.VPRORQ(u8(bits), w, w)
		}
	}
	c.compress(c.loopedRounds)
	c.leave()
}

// avx2 takes vectors of four keys in turn, because one fills every register.
func (c *compressor) avx2(name string, rounds func()) {
	c.begin(name, "func(out, in, b *byte, n int)", 32, 1, c.YMM)
	spill := c.GP64()
	c.LEAQ(c.AllocLocal(64).Offset(31), spill)
	c.ANDQ(i8(-32), spill)
	c.move = func(ops ...op) { c.VMOVDQU(ops[0], ops[1]) }
	c.xor = func(ops ...op) { c.VPXOR(ops[0], ops[1], ops[2]) }
	c.rotate = func(bits int, words []reg.VecVirtual) {
		spare := c.states[0][8] // borrowed, and put back
		if bits == 63 {
			c.VMOVDQU(spare, at(spill))
			defer c.VMOVDQU(at(spill), spare)
		}
		for _, w := range words {
			c.rotateAVX2(bits, w, spare, c.shuffles)
		}
	}
	c.loop(c.argument("n"), 4, func(reg.Register) {
		c.compress(rounds)
		for _, pointer := range []reg.Register{c.out, c.in, c.block} {
			c.ADDQ(u8(32), pointer)
		}
	})
	c.leave()
}

func (c *compressor) begin(name, signature string, width, vectors int, vector func() reg.VecVirtual) {
	c.function(name, signature)
	c.out, c.in, c.block = c.argument("out"), c.argument("in"), c.argument("b")
	c.width, c.states = width, make([][16]reg.VecVirtual, vectors)
	for s := range c.states {
		for i := range 16 {
			c.states[s][i] = vector()
		}
	}
}

func (c *compressor) compress(rounds func()) {
	for s, v := range c.states {
		for i := range 8 {
			c.move(at(c.in).Offset(i*rowSize+s*c.width), v[i])
			c.VPBROADCASTQ(c.iv.Offset(8*i), v[8+i])
		}
		c.xor(field(c.block, "block_counter").Offset(s*c.width), v[12], v[12])
		c.xor(field(c.block, "block_final").Offset(s*c.width), v[14], v[14])
	}
	rounds()
	for s, v := range c.states {
		for i := range 8 {
			c.xor(v[8+i], v[i], v[i])
			c.xor(at(c.in).Offset(i*rowSize+s*c.width), v[i], v[i])
			c.move(v[i], at(c.out).Offset(i*rowSize+s*c.width))
		}
	}
}

// loopedRounds writes one round, which finds its message words in the schedule.
func (c *compressor) loopedRounds() {
	schedule := c.GP64()
	c.LEAQ(c.schedule, schedule)
	c.loop(u32(blakeRounds*32), 32, func(round reg.Register) {
		c.round(func(diagonal, column, half int) (mem, bool) {
			offset := c.GP64()
			c.MOVWQZX(element(schedule, round, 1).Offset(16*diagonal+4*column+2*half), offset)
			return element(c.block, offset, 1), true
		})
	})
}

// shortRounds writes out every round, to leave out the words that a short block lacks.
func (c *compressor) shortRounds() {
	for round := range blakeRounds {
		c.round(func(diagonal, column, half int) (mem, bool) {
			index := blakeWord(round, diagonal, column, half)
			return at(c.block).Offset(index * rowSize), index < blakeShortWords
		})
	}
}

// round applies the function G to the four columns in step, and then to the
// four diagonals. The function message locates the row to add, unless it is zero.
func (c *compressor) round(message func(diagonal, column, half int) (row mem, needed bool)) {
	for diagonal := range 2 {
		for half, bits := range blakeRotations {
			var operands [4][]reg.VecVirtual // G's a, b, c and d, for each column of each state
			for column := range 4 {
				row, needed := message(diagonal, column, half)
				for s, v := range c.states {
					for r := range operands {
						operands[r] = append(operands[r], v[4*r+(column+r*diagonal)%4])
					}
					if needed {
						c.add(row.Offset(s*c.width), v[column], v[column])
					}
				}
			}
			each := func(instruction func(...op), from, into int) {
				for i, w := range operands[into] {
					instruction(operands[from][i], w, w)
				}
			}
			each(c.add, 1, 0)
			each(c.xor, 0, 3)
			c.rotate(bits[0], operands[3])
			each(c.add, 3, 2)
			each(c.xor, 2, 1)
			c.rotate(bits[1], operands[1])
		}
	}
}
