package main

import "github.com/mmcloughlin/avo/reg"

// probe512 uses only Z16 and up, which need no VZEROUPPER afterwards.
type probe512 struct {
	*gen
	ifma bool // or else the remainders come from floating point
	free []reg.VecPhysical
}

// The working registers; the rest hold constants.
var (
	zHash, zFraction, zBit, zMask = reg.Z16, reg.Z17, reg.Z18, reg.Z19
	zConstants                    = []reg.VecPhysical{
		reg.Z20, reg.Z21, reg.Z22, reg.Z23, reg.Z24, reg.Z25, reg.Z26, reg.Z27, reg.Z28, reg.Z29, reg.Z30, reg.Z31,
	}
)

func (p *probe512) tidy() {}

func (p *probe512) load(from mem) reg.VecPhysical {
	z := p.free[0]
	p.free = p.free[1:]
	p.VMOVDQU64(from, z)
	return z
}

// integerRemainders sets bit to start + zHash mod size. The table's reciprocal
// allows for the hash in both halves of a lane, and for the sum that starts from it.
func (p *probe512) integerRemainders(group [3]op, bit reg.VecPhysical, spendHash bool) {
	fraction := zHash
	if !spendHash {
		fraction = zFraction
		p.VMOVDQA64(zHash, fraction)
	}
	p.VPMADD52LUQ(group[0], zHash, fraction)
	p.VMOVDQU64(group[2], bit)
	p.VPMADD52HUQ(group[1], fraction, bit)
}

// floatRemainders does the same for a hash that is a float64. The instruction
// names its rounding, so the host's floating-point settings have no effect.
func (p *probe512) floatRemainders(group [3]op, bit, scale reg.VecPhysical) {
	p.VMOVDQU64(group[0], bit)
	p.VFMADD213PD_RU_SAE(scale, zHash, bit)
	p.VPMULHUW(group[1], bit, bit)
	p.VPADDQ(group[2], bit, bit)
}

func (p *probe512) prepare(o operation, v variant, table reg.Register, inLoop bool) func(work) {
	p.free = zConstants
	hold := func(from mem) op {
		if inLoop && len(p.free) > 0 {
			return p.load(from)
		}
		return from
	}
	var one op = field(table, "table_ones")
	if inLoop || o != contains { // a single lookup reads it only once
		one = p.load(field(table, "table_ones"))
	}
	var scale reg.VecPhysical
	if !p.ifma {
		scale = p.load(field(table, "table_scale"))
	}
	name := map[bool]string{true: "table_find", false: "table_mark"}[o == contains]
	groups := make([][3]op, v.passes)
	var wordBits op
	if v == rotated { // its second round needs no group
		groups, wordBits = groups[:1], hold(field(table, "table_wordBits"))
	}
	for i := range groups {
		for r := range groups[i] {
			groups[i][r] = hold(groupRow(table, name, i, r))
		}
	}

	return func(w work) {
		hash, block := w.hash, w.block
		if p.ifma {
			p.VPBROADCASTD(hash, zHash)
		} else {
			p.VCVTUDQ2PD_BCST(hash, zHash)
		}
		for i, group := range groups {
			bit := zBit
			if i == 0 {
				bit = zMask
			}
			if p.ifma {
				p.integerRemainders(group, bit, i == len(groups)-1)
			} else {
				p.floatRemainders(group, bit, scale)
			}
			if v == rotated { // each word's second partition is the next word's first
				p.VALIGNQ(u8(1), bit, bit, zBit)
				p.VPADDQ(wordBits, zBit, zBit)
				p.VPSLLVQ(zBit, one, zBit)
			}
			if o == contains { // move each partition's bit to the bottom of its lane
				p.VPSRLQ(u8(6), bit, zFraction)
				p.VPERMQ(block, zFraction, zFraction)
				p.VPRORVQ(bit, zFraction, bit)
			} else { // a count outside the lane's word shifts the bit away
				p.VPSLLVQ(bit, one, bit)
			}
			twoResults := i > 0 || v == rotated // in zBit and zMask
			joinedByStore := o == add && i == len(groups)-1
			switch {
			case twoResults && o == contains:
				p.VPANDQ(bit, zMask, zMask)
			case twoResults && !joinedByStore:
				p.VPORQ(zBit, zMask, zMask)
			}
		}
		switch o {
		case contains:
			p.VPTESTNMQ(one, zMask, reg.K2)
			p.KORTESTB(reg.K2, reg.K2)
		case add:
			p.VPTERNLOGQ(u8(0xfe), block, zBit, zMask)
			p.VMOVDQA64(zMask, block)
		case missing:
			p.VPTERNLOGQ(u8(0x50), block, zMask, zMask) // and not
			p.VMOVDQU64(zMask, w.scratch)
			p.VPTESTMQ(zMask, zMask, reg.K2)
			p.KMOVB(reg.K2, reg.EAX)
		case testAndAdd:
			p.VMOVDQA64(block, zBit)
			p.VPORQ(zBit, zMask, zMask)
			p.VMOVDQA64(zMask, block)
			p.VPCMPQ(u8(4), zBit, zMask, reg.K2) // not equal
			p.KORTESTB(reg.K2, reg.K2)
		}
	}
}
