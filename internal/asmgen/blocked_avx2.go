package main

import "github.com/mmcloughlin/avo/reg"

// probe256 works in 32-bit lanes, on the two halves of a block.
type probe256 struct {
	*gen
	spare int // registers left for constants
}

func (p *probe256) tidy() { p.VZEROUPPER() }

// hold loads a constant into a register, while there are any to spare.
func (p *probe256) hold(from mem) op {
	if p.spare == 0 {
		return from
	}
	p.spare--
	y := p.YMM()
	p.VMOVDQU(from, y)
	return y
}

func (p *probe256) register(from mem) reg.VecVirtual {
	y := p.YMM()
	p.VMOVDQU(from, y)
	return y
}

// transform emits the code that makes one vector from another.
type transform func(reg.VecVirtual) reg.VecVirtual

// A chain is transforms that follow one another, of which a loop can run some ahead.
type chain []transform

func (c chain) apply(x reg.VecVirtual) reg.VecVirtual {
	for _, t := range c {
		x = t(x)
	}
	return x
}

// remainders prepares a group, and returns what emits hash mod size.
// The Go method setAVX2 explains the arithmetic.
func (p *probe256) remainders(group mem) chain {
	whole, excess, size := p.hold(group), p.hold(group.Offset(32)), p.hold(group.Offset(64))
	return chain{func(hash reg.VecVirtual) reg.VecVirtual {
		fraction, correction := p.YMM(), p.YMM()
		p.VPMULLD(whole, hash, fraction)
		p.VPMULHUW(excess, hash, correction)
		p.VPSUBD(correction, fraction, fraction)
		return fraction
	}, func(x reg.VecVirtual) reg.VecVirtual {
		p.VPSRLD(u8(17), x, x)
		p.VPMULHRSW(size, x, x)
		return x
	}}
}

// positions prepares a group, and returns what emits start + hash mod size.
func (p *probe256) positions(group mem) chain {
	remainders, start := p.remainders(group), p.hold(group.Offset(96))
	return append(remainders, func(x reg.VecVirtual) reg.VecVirtual {
		p.VPADDD(start, x, x)
		return x
	})
}

func (p *probe256) prepare(o operation, v variant, table reg.Register, inLoop bool) func(work) {
	s := p.prepareStages(o, v, table, inLoop)
	return func(w work) { s.probe(s.reduce.apply(p.broadcast(w.hash)), w) }
}

// stages is the code for one hash in two parts, so that a loop can run the first ahead.
type stages struct {
	reduce chain // what can be done with one vector, before the block is needed
	probe  func(reduced reg.VecVirtual, w work)
}

func (p *probe256) prepareStages(o operation, v variant, table reg.Register, inLoop bool) stages {
	if p.spare = 0; inLoop {
		p.spare = 5
	}
	switch {
	case o == contains:
		return p.find(v.passes, table)
	case v == permuted:
		p.spare = min(p.spare, 3)
		return stages{p.remainders(groupRow(table, "table_find", 0, 0)), p.mark(o, p.permutedMasks(table))}
	}
	return stages{nil, p.mark(o, p.masksByRounds(v.passes, table))}
}

func (p *probe256) broadcast(hash op) reg.VecVirtual {
	x := p.YMM()
	if _, inMemory := hash.(mem); !inMemory {
		p.VMOVD(hash, x.AsX())
		hash = x.AsX()
	}
	p.VPBROADCASTD(hash, x)
	return x
}

func (p *probe256) find(groups int, table reg.Register) stages {
	reduce, each := chain(nil), make([]chain, groups)
	for i := range each {
		each[i] = p.positions(groupRow(table, "table_find", i, 0))
	}
	if groups == 1 {
		reduce, each[0] = each[0], nil
	}
	low5 := p.hold(field(table, "table_low5"))
	return stages{reduce, func(reduced reg.VecVirtual, w work) {
		var all reg.VecVirtual
		for _, positions := range each {
			bit, low, high := positions.apply(reduced), p.YMM(), p.YMM()
			p.VPSRLD(u8(5), bit, high)
			p.VPERMD(w.block, high, low)
			p.VPERMD(w.block.Offset(32), high, high)
			p.VBLENDVPS(bit, low, high, low) // a position in the low half is negative
			p.VPANDN(low5, bit, bit)
			p.VPSLLVD(bit, low, low) // the partition's bit is now the sign
			if all != nil {
				p.VPAND(all, low, low)
			}
			all = low
		}
		signs := p.GP32()
		p.VMOVMSKPS(all, signs)
		p.CMPB(signs.As8(), u8(0xff))
	}}
}

func (p *probe256) mark(o operation, begin masks) func(reduced reg.VecVirtual, w work) {
	return func(reduced reg.VecVirtual, w work) {
		maskOf := begin(reduced)
		var absent [2]reg.VecVirtual
		for half := range 2 {
			mask := maskOf(half)
			words := w.block.Offset(32 * half)
			if o != add {
				absent[half] = p.register(words)
				p.VPANDN(mask, absent[half], absent[half])
			}
			if o != missing {
				p.VPOR(words, mask, mask)
				p.VMOVDQA(mask, words)
			}
		}
		switch o {
		case testAndAdd:
			p.VPOR(absent[0], absent[1], absent[0])
			p.VPTEST(absent[0], absent[0])
		case missing:
			zero, upper := p.YMM(), p.GP32()
			p.VPXOR(zero, zero, zero)
			for half, into := range []reg.Register{reg.EAX, upper} {
				p.VMOVDQU(absent[half], w.scratch.Offset(32*half))
				p.VPCMPEQQ(zero, absent[half], absent[half])
				p.VMOVMSKPD(absent[half], into)
			}
			p.SHLL(u8(4), upper)
			p.ORL(upper, reg.EAX)
			p.XORL(u32(0xff), reg.EAX)
		}
	}
}

// masks, given a reduced hash, returns what emits its bits in one half of the block.
type masks func(reduced reg.VecVirtual) func(half int) reg.VecVirtual

func (p *probe256) masksByRounds(rounds int, table reg.Register) masks {
	one := p.register(field(table, "table_ones"))
	var positions []chain
	for i := range 2 * rounds {
		positions = append(positions, p.positions(groupRow(table, "table_mark", i, 0)))
	}
	return func(hash reg.VecVirtual) func(half int) reg.VecVirtual {
		return func(half int) (mask reg.VecVirtual) {
			for round := range rounds {
				bit := positions[2*round+half].apply(hash)
				p.VPSLLVD(bit, one, bit) // a count outside the lane's word shifts the bit away
				if mask != nil {
					p.VPOR(mask, bit, bit)
				}
				mask = bit
			}
			return mask
		}
	}
}

// permutedMasks hands each partition's remainder to the words that need it.
// The Go type permutation explains the constants.
func (p *probe256) permutedMasks(table reg.Register) masks {
	row := func(name string, half int) mem {
		return field(table, "table_permutation+permutation_"+name).Offset(32 * half)
	}
	one, headBits := p.register(field(table, "table_ones")), p.register(row("headBits", 0))
	var firsts, heads [2]reg.VecVirtual
	for half := range 2 {
		firsts[half], heads[half] = p.register(row("firsts", half)), p.register(row("heads", half))
	}
	return func(remainder reg.VecVirtual) func(half int) reg.VecVirtual {
		inHeads := p.YMM()
		p.VPSLLVD(remainder, headBits, inHeads)
		return func(half int) reg.VecVirtual {
			mask, head := p.YMM(), p.YMM()
			p.VPERMD(remainder, firsts[half], mask)
			p.VPADDD(row("offsets", half), mask, mask)
			p.VPSLLVD(mask, one, mask)
			p.VPERMD(inHeads, heads[half], head)
			p.VPOR(head, mask, mask)
			return mask
		}
	}
}
