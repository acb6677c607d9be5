package main

import "github.com/mmcloughlin/avo/reg"

// genFastmod writes the vector forms of Divisor.fold, with a loop for each
// number of lanes. The bounds on their errors are in fastmod/vector_amd64.go.
func genFastmod(g *gen) {
	const signature = "func(d *byte, dst []uint64, src *uint64, lanes uint8, stride int)"
	for _, kernel := range []struct {
		name string
		body func(f fold)
	}{
		{"foldIFMA", fold.ifma},
		{"foldAVX512", func(f fold) { f.limbs(8, f.ZMM, f.VMOVDQU64, f.VPXORQ) }},
		{"foldAVX2", func(f fold) {
			f.limbs(4, f.YMM, func(ops ...op) { f.VMOVDQU(ops[0], ops[1]) }, func(ops ...op) { f.VPXOR(ops[0], ops[1], ops[2]) })
		}},
	} {
		g.function(kernel.name, signature)
		f := fold{gen: g, divisor: g.argument("d"), src: g.argument("src"), stride: g.argument("stride")}
		f.dst, f.n = g.slice("dst")
		g.choose(g.Load(g.Param("lanes"), g.GP8()), []int{1, 3, 2, 4, 5, 6, 7, 8}, func(lanes int) {
			f.lanes = lanes
			kernel.body(f)
			g.leave()
		})
	}
}

type fold struct {
	*gen
	divisor, dst, n, src, stride reg.Register
	lanes                        int
}

func (f fold) digits() mem { return field(f.divisor, "Divisor_digits") }

// eachLane loads the lanes of the values from i on.
func (f fold) eachLane(i reg.Register, vector func() reg.VecVirtual, load func(...op), body func(j int, x reg.VecVirtual)) {
	row := f.GP64()
	f.LEAQ(element(f.src, i, 8), row)
	for j := range f.lanes {
		if j > 0 {
			f.LEAQ(element(row, f.stride, 8), row)
		}
		x := vector()
		load(at(row), x)
		body(j, x)
	}
}

// ifma keeps the fraction in 52 bits. A lane's weight is high + low/2^52, and
// low is also the weight of the lane's top 12 bits, which IFMA does not see.
func (f fold) ifma() {
	m, bias := f.ZMM(), f.constant(uint64(f.lanes)*(1<<12+2), f.ZMM())
	f.VPBROADCASTQ(field(f.divisor, "Divisor_m"), m)
	var high, low []reg.VecVirtual
	for j := range f.lanes {
		h, l, next := f.ZMM(), f.ZMM(), f.ZMM()
		f.VPSRLQ_BCST(u8(12), f.digits().Offset(8*j), h)
		f.VPSLLQ_BCST(u8(40), f.digits().Offset(8*j), l)
		f.VPSRLQ_BCST(u8(24), f.digits().Offset(8*j+8), next)
		f.VPORQ(next, l, l)
		high, low = append(high, h), append(low, l)
	}
	f.loop(f.n, 8, func(i reg.Register) {
		fraction, remainder := f.ZMM(), f.ZMM()
		f.VMOVDQA64(bias, fraction)
		f.eachLane(i, f.ZMM, f.VMOVDQU64, func(j int, x reg.VecVirtual) {
			f.VPMADD52LUQ(high[j], x, fraction)
			f.VPMADD52HUQ(low[j], x, fraction)
			f.VPSRLQ(u8(52), x, x)
			f.VPMADD52LUQ(low[j], x, fraction)
		})
		f.VPXORQ(remainder, remainder, remainder)
		f.VPMADD52HUQ(m, fraction, remainder)
		f.VMOVDQU64(remainder, element(f.dst, i, 8))
	})
}

// limbs keeps the fraction in 32 bits, over 32-bit limbs and 32-bit digits.
func (f fold) limbs(width int, vector func() reg.VecVirtual, move, xor func(...op)) {
	m, bias := vector(), f.constant(uint64(2*f.lanes+1), vector())
	f.VPBROADCASTQ(field(f.divisor, "Divisor_m"), m)
	digit := func(i int) reg.VecVirtual {
		d := vector()
		f.VPBROADCASTD(f.digits().Offset(4*(i^1)), d)
		return d
	}
	f.loop(f.n, width, func(i reg.Register) {
		fraction, carries, weight := vector(), vector(), digit(0)
		move(bias, fraction)
		xor(carries, carries, carries)
		f.eachLane(i, vector, move, func(j int, x reg.VecVirtual) {
			for half := range 2 {
				if half == 1 {
					f.VPSRLQ(u8(32), x, x)
				}
				product := vector()
				f.VPMULUDQ(weight, x, product)
				f.VPADDQ(product, fraction, fraction)
				weight = digit(2*j + half + 1)
				f.VPMULUDQ(weight, x, product)
				f.VPADDQ(product, carries, carries)
			}
		})
		f.VPSRLQ(u8(32), carries, carries)
		f.VPADDQ(carries, fraction, fraction)
		f.VPMULUDQ(m, fraction, fraction)
		f.VPSRLQ(u8(32), fraction, fraction)
		move(fraction, element(f.dst, i, 8))
	})
}
