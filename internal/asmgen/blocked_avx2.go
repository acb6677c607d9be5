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

// remainders prepares a group, and returns what emits start + hash mod size.
func (p *probe256) remainders(table reg.Register, name string, i int, bias op) func(hash reg.VecVirtual) reg.VecVirtual {
	first := groupRow(table, name, i, 0)
	whole, rest, size, start := p.hold(first), p.hold(first.Offset(32)), p.hold(first.Offset(64)), p.hold(first.Offset(96))
	return func(hash reg.VecVirtual) reg.VecVirtual {
		x, correction := p.YMM(), p.YMM()
		p.VPMULLD(whole, hash, x)
		p.VPMULHUW(rest, hash, correction)
		p.VPADDD(bias, correction, correction)
		p.VPADDD(correction, x, x)
		p.VPMULHUW(size, x, x)
		p.VPSRLD(u8(16), x, x)
		p.VPADDD(start, x, x)
		return x
	}
}

func (p *probe256) prepare(o operation, v variant, table reg.Register, inLoop bool) func(work) {
	if p.spare = 0; inLoop {
		p.spare = 6
	}
	bias := p.hold(field(table, "table_bias"))
	var probe func(hash reg.VecVirtual, w work)
	if o == contains {
		probe = p.find(v.passes, table, bias)
	} else {
		probe = p.mark(o, v, table, bias)
	}
	return func(w work) {
		hash, x := w.hash, p.YMM()
		if _, inMemory := hash.(mem); !inMemory {
			p.VMOVD(hash, x.AsX())
			hash = x.AsX()
		}
		p.VPBROADCASTD(hash, x)
		probe(x, w)
	}
}

func (p *probe256) find(groups int, table reg.Register, bias op) func(hash reg.VecVirtual, w work) {
	var each []func(reg.VecVirtual) reg.VecVirtual
	for i := range groups {
		each = append(each, p.remainders(table, "table_find", i, bias))
	}
	low5 := p.hold(field(table, "table_low5"))
	return func(hash reg.VecVirtual, w work) {
		var all reg.VecVirtual
		for _, remainders := range each {
			bit, low, high := remainders(hash), p.YMM(), p.YMM()
			p.VPSRLD(u8(5), bit, high)
			p.VPERMD(w.block, high, low)
			p.VPERMD(w.block.Offset(32), high, high)
			half := p.YMM()
			p.VPSLLD(u8(23), bit, half)
			p.VBLENDVPS(half, high, low, low)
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
	}
}

func (p *probe256) mark(o operation, v variant, table reg.Register, bias op) func(hash reg.VecVirtual, w work) {
	one := p.register(field(table, "table_ones"))
	counts, rounds := p.directCounts, v.passes
	if v == permuted {
		counts = p.permutedCounts
	}
	begin := counts(rounds, table, bias)
	return func(hash reg.VecVirtual, w work) {
		count := begin(hash)
		var absent [2]reg.VecVirtual
		for half := range 2 {
			var mask reg.VecVirtual
			for round := range rounds {
				bit := count(half, round)
				p.VPSLLVD(bit, one, bit) // a count outside the lane's word shifts the bit away
				if mask != nil {
					p.VPOR(mask, bit, bit)
				}
				mask = bit
			}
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

// shiftCounts, given a hash, returns what emits one round's shift counts for one
// half of the block.
type shiftCounts func(hash reg.VecVirtual) func(half, round int) reg.VecVirtual

func (p *probe256) directCounts(rounds int, table reg.Register, bias op) shiftCounts {
	var each []func(reg.VecVirtual) reg.VecVirtual
	for i := range 2 * rounds {
		each = append(each, p.remainders(table, "table_mark", i, bias))
	}
	return func(hash reg.VecVirtual) func(half, round int) reg.VecVirtual {
		return func(half, round int) reg.VecVirtual { return each[2*round+half](hash) }
	}
}

func (p *probe256) permutedCounts(rounds int, table reg.Register, bias op) shiftCounts {
	p.spare = min(p.spare, 3)
	remainders := p.remainders(table, "table_find", 0, bias)
	var sources []reg.VecVirtual
	for i := range 2 * rounds {
		sources = append(sources, p.register(field(table, "table_sources").Offset(32*i)))
	}
	return func(hash reg.VecVirtual) func(half, round int) reg.VecVirtual {
		bits := remainders(hash)
		return func(half, round int) reg.VecVirtual {
			count := p.YMM()
			p.VPERMD(bits, sources[2*round+half], count)
			p.VPSUBD(field(table, "table_wordStarts").Offset(32*half), count, count)
			return count
		}
	}
}
