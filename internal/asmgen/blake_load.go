package main

import "github.com/mmcloughlin/avo/reg"

const blakeBlockSize = 8 * blakeBlockWords

// genBlakeLoad writes what prepares a group for compression. Both instruction
// sets use it. Package blake describes each function.
func genBlakeLoad(g *gen) {
	g.function("broadcast", "func(dst, state *byte)")
	dst, state := g.argument("dst"), g.argument("state")
	g.loop(u8(8*8), 8, func(offset reg.Register) {
		word := g.YMM()
		g.VPBROADCASTQ(element(state, offset, 1), word)
		for part := 0; part < rowSize; part += 32 {
			g.VMOVDQU(word, at(dst).Offset(part))
		}
		g.ADDQ(u32(rowSize), dst)
	})
	g.leave()

	g.function("prefetchKeys", "func(list []string)")
	list, n := g.slice("list")
	g.loop(n, 1, func(reg.Register) {
		key, length := g.GP64(), g.GP64()
		g.MOVQ(at(list), key)
		g.MOVQ(at(list).Offset(8), length)
		g.prefetchKey(key, length)
		g.ADDQ(u8(16), list)
	})
	g.RET()

	g.function("prefetchAhead", "func(first *byte)")
	first := g.argument("first")
	for offset := 0; offset < 16*16; offset += 64 {
		g.PREFETCHT0(at(first).Offset(1024 + offset))
	}
	g.RET()

	genLoadBlocks(g)
}

// prefetchKey prefetches a key's first, middle and last bytes, which is all of
// a key of up to 128 bytes. It overwrites length.
func (g *gen) prefetchKey(key, length reg.Register) {
	g.PREFETCHT0(at(key))
	g.PREFETCHT0(element(key, length, 1).Offset(-1))
	g.SHRQ(u8(1), length)
	g.PREFETCHT0(element(key, length, 1))
}

// genLoadBlocks writes a function that first copies each key's block to the
// stack, padded with zeros, and then transposes the copies into rows.
func genLoadBlocks(g *gen) {
	g.function("loadBlocks", "func(b *byte, list []string, offset int, prefix uint64) (ending uint)")
	g.Attributes(0) // the frame needs a stack check
	block, offset := g.argument("b"), g.argument("offset")
	list, n := g.slice("list")
	frame := g.AllocLocal(16*blakeBlockSize + 64).Offset(63)
	copies := func() reg.Register {
		first := g.GP64()
		g.LEAQ(frame, first)
		g.ANDQ(i8(-64), first)
		return first
	}

	padded, zero, ending, longest := copies(), g.YMM(), g.GP64(), g.GP64()
	g.VPXOR(zero, zero, zero)
	g.XORL(ending.As32(), ending.As32())
	g.XORL(longest.As32(), longest.As32())
	g.loop(n, 1, func(lane reg.Register) {
		key, length, scratch := g.GP64(), g.GP64(), g.GP64()
		g.MOVQ(at(list), key)
		g.MOVQ(at(list).Offset(8), length)
		g.ADDQ(offset, key)
		g.XORL(scratch.As32(), scratch.As32())
		g.SUBQ(offset, length)
		g.CMOVQLT(scratch, length) // the key ended in an earlier block
		g.MOVL(u32(blakeBlockSize), scratch.As32())
		g.CMPQ(length, u32(blakeBlockSize+1))
		g.CMOVQCC(scratch, length)
		g.SBBQ(scratch, scratch) // all ones if nothing follows this block
		g.MOVQ(scratch, laneOf(field(block, "block_final"), lane))
		g.ANDL(u8(1), scratch.As32())
		g.SHLXQ(lane, scratch, scratch)
		g.ORQ(scratch, ending)
		g.LEAQ(element(offset, length, 1), scratch)
		g.ADDQ(g.argument("prefix"), scratch)
		g.MOVQ(scratch, laneOf(field(block, "block_counter"), lane))
		g.CMPQ(length, longest)
		g.CMOVQHI(length, longest)

		for part := 0; part < blakeBlockSize; part += 32 {
			g.VMOVDQA(zero, at(padded).Offset(part))
		}
		g.copyBlock(padded, key, length)
		g.ADDQ(u32(blakeBlockSize), padded)
		g.ADDQ(u8(16), list)
	})
	g.Store(ending, g.ReturnIndex(0))

	// Rows that the last call filled must be overwritten too, if only with zeros.
	filled := g.GP64()
	g.MOVQ(field(block, "block_longest"), filled)
	g.MOVQ(longest, field(block, "block_longest"))
	g.CMPQ(longest, filled)
	g.CMOVQHI(longest, filled)
	padded = copies()
	g.loop(n, 4, func(lane reg.Register) {
		rows := g.GP64()
		g.LEAQ(element(block, lane, 8), rows)
		g.loop(filled, 32, func(part reg.Register) { // four words of four keys
			for word := 0; word < 4; word += 2 {
				var pairs [2]reg.VecVirtual // two words of keys 0 and 2, and of keys 1 and 3
				for key := range pairs {
					pairs[key] = g.YMM()
					words := element(padded, part, 1).Offset(key*blakeBlockSize + 8*word)
					g.VMOVDQA(words, pairs[key].AsX())
					g.VINSERTI128(u8(1), words.Offset(2*blakeBlockSize), pairs[key], pairs[key])
				}
				for i, unpack := range []func(...op){g.VPUNPCKLQDQ, g.VPUNPCKHQDQ} {
					row := g.YMM()
					unpack(pairs[1], pairs[0], row)
					g.VMOVDQU(row, at(rows).Offset((word+i)*rowSize))
				}
			}
			g.ADDQ(u32(4*rowSize), rows)
		})
		g.ADDQ(u32(4*blakeBlockSize), padded)
	})
	g.leave()
}

func laneOf(row mem, lane reg.Register) mem { return row.Idx(lane, 8) }

// copyBlock copies up to 128 bytes and touches no others. It uses moves that
// overlap, so that one branch serves a wide range of lengths.
func (g *gen) copyBlock(dst, src, length reg.Register) {
	done := g.newLabel("copied")
	for _, size := range []int{32, 16, 8, 4, 1} {
		move := func(address func(base reg.Register) mem) {
			var value op
			instruction := g.VMOVDQU
			switch size {
			case 32:
				value = g.YMM()
			case 16:
				value = g.XMM()
			case 8:
				value, instruction = g.GP64(), g.MOVQ
			case 4:
				value, instruction = g.GP32(), g.MOVL
			default:
				value, instruction = g.GP8L(), g.MOVB
			}
			instruction(address(src), value)
			instruction(value, address(dst))
		}
		moveAt := func(offset reg.Register) { move(func(base reg.Register) mem { return element(base, offset, 1) }) }
		shorter := g.newLabel("shorter")
		g.CMPQ(length, u8(size))
		g.JB(shorter)
		g.SUBQ(u8(size), length) // where the last move starts
		move(at)
		moveAt(length)
		switch size {
		case 32:
			for _, start := range []u32{32, 64} {
				offset := g.GP64()
				g.MOVL(start, offset.As32())
				g.CMPQ(length, offset)
				g.CMOVQCS(length, offset)
				moveAt(offset)
			}
		case 1: // the middle byte of three
			g.SHRQ(u8(1), length)
			moveAt(length)
		}
		g.JMP(done)
		g.place(shorter)
	}
	g.place(done)
}
