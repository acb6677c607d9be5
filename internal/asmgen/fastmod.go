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
		{"foldAVX512", func(f fold) { f.limbs(8, f.ZMM, f.VMOVDQU64) }},
		{"foldAVX2", func(f fold) {
			f.limbs(4, f.YMM, func(ops ...op) { f.VMOVDQU(ops[0], ops[1]) })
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

// fold writes the loop for one number of lanes.
type fold struct {
	*gen
	divisor, dst, n, src, stride reg.Register
	lanes                        int
}

func (f fold) digits() mem { return field(f.divisor, "Divisor_digits") }

// eachLane gives body the address of each lane of the values from i on.
func (f fold) eachLane(i reg.Register, body func(j int, lane mem)) {
	row := f.GP64()
	f.LEAQ(element(f.src, i, 8), row)
	for j := range f.lanes {
		if j > 0 {
			f.LEAQ(element(row, f.stride, 8), row)
		}
		body(j, at(row))
	}
}

// ifma keeps the fraction in 52 bits. Each lane is multiplied by the 104 bits of
// 1/m that belong to it, as high + low/2^52. IFMA sees only the low 52 bits of a
// lane, so the top 12 get a multiplication of their own, which is by low.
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
		f.eachLane(i, func(j int, lane mem) {
			x := f.ZMM()
			f.VMOVDQU64(lane, x)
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

// limbs keeps the fraction in 32 bits. It cuts the value into 32-bit limbs, and
// 1/m into 32-bit digits. Each limb adds its product with its own digit to the
// fraction, and the top half of its product with the next digit, which is its carry.
func (f fold) limbs(width int, vector func() reg.VecVirtual, move func(...op)) {
	m, bias := vector(), f.constant(uint64(2*f.lanes+1), vector())
	f.VPBROADCASTQ(field(f.divisor, "Divisor_m"), m)
	digit := func(i int) reg.VecVirtual {
		d := vector()
		f.VPBROADCASTD(f.digits().Offset(4*(i^1)), d) // the high half of each word comes first
		return d
	}
	if f.lanes <= 4 { // there are enough registers to load the digits only once
		var digits []reg.VecVirtual
		for i := range 2*f.lanes + 1 {
			digits = append(digits, digit(i))
		}
		digit = func(i int) reg.VecVirtual { return digits[i] }
	}
	f.loop(f.n, width, func(i reg.Register) {
		fraction, carries, weight := vector(), vector(), digit(0)
		f.eachLane(i, func(j int, lane mem) {
			// A multiplication takes the low half of each word. The second load
			// copies the high half there.
			for half, load := range []func(...op){move, f.VMOVSHDUP} {
				x, product, next := vector(), vector(), digit(2*j+half+1)
				load(lane, x)
				f.VPMULUDQ(weight, x, product)
				if j+half == 0 {
					f.VPADDQ(product, bias, fraction)
					f.VPMULUDQ(next, x, carries)
				} else {
					f.VPADDQ(product, fraction, fraction)
					f.VPMULUDQ(next, x, x)
					f.VPADDQ(x, carries, carries)
				}
				weight = next
			}
		})
		f.VPSRLQ(u8(32), carries, carries)
		f.VPADDQ(carries, fraction, fraction)
		f.VPMULUDQ(m, fraction, fraction)
		f.VPSRLQ(u8(32), fraction, fraction)
		move(fraction, element(f.dst, i, 8))
	})
}
