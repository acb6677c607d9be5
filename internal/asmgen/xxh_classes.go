package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// XXH3 has a different formula for each class of lengths, and where lengths are
// mixed, choosing the formula costs more than applying it: the branch is
// mispredicted. So these kernels take up to 64 keys, find the set of keys in
// each class with vector comparisons, and run one scalar loop for each class.

// xxhClasses are the longest length in each class. The first starts at 1.
var xxhClasses = []int{3, 8, 16, 32, 64, 96, 128, 240}

// classHasher writes one kernel.
type classHasher struct {
	*gen
	hasher, dst, n reg.Register
	// secret is on the stack, with the seed applied. It has 16 bytes for each
	// 16 bytes that a key can have.
	secret mem
	// lengths is on the stack, with a byte for each key. A length over 255 is 255.
	lengths mem
	// pieceMasks is the table that pieceMasks makes.
	pieceMasks mem
}

func genXXHClasses(g *gen) {
	// The first 128 bytes of a key use the start of the secret. The next 112 start
	// again from its byte 3, and the last 16 of a key of over 128 use byte 119.
	var words []uint64
	for _, part := range [][2]int{{0, 128}, {3, 112}, {119, 16}} {
		for offset := 0; offset < part[1]; offset += 8 {
			words = append(words, secretWord(part[0]+offset))
		}
	}
	secret, masks := g.data("secret", words...), g.data("pieceMasks", pieceMasks()...)

	begin := func(name, signature string) *classHasher {
		g.function(name, signature)
		g.Attributes(0) // the frame needs a stack check
		h := &classHasher{
			gen: g, hasher: g.argument("h"), pieceMasks: masks,
			secret: g.AllocLocal(8 * len(words)), lengths: g.AllocLocal(64),
		}
		h.dst, h.n = g.slice("dst")
		seed, plusMinus := g.YMM(), g.YMM()
		g.VPBROADCASTQ(field(h.hasher, "Hasher_seed"), seed)
		g.VPXOR(plusMinus, plusMinus, plusMinus)
		g.VPSUBQ(seed, plusMinus, plusMinus)
		g.VPBLENDD(u8(0x33), seed, plusMinus, plusMinus)
		for offset := 0; offset < 8*len(words); offset += 32 {
			g.VPADDQ(secret.Offset(offset), plusMinus, seed)
			g.VMOVDQU(seed, h.secret.Offset(offset))
		}
		return h
	}
	begin("sumFixedScalar", "func(h *byte, dst []uint64, src *byte, width int)").fixed()
	begin("sumListByClass", "func(h *byte, dst []uint64, list *byte, stride, lead uintptr, avx512 bool) (skipped uint64)").list()
	begin("sumPackedByClass", "func(h *byte, dst []uint64, data []byte, offsets *byte, offsetSize uint8, avx512 bool) (skipped uint64)").packed()
}

// prefetchPacked prefetches as many bytes as a key in the class can have, well
// ahead of it. Together, the calls for keys that lie end to end miss no line.
func (h *classHasher) prefetchPacked(key reg.Register, longest int) {
	for offset := 0; offset < longest; offset += 64 {
		h.PREFETCHT0(at(key).Offset(3*keysAhead + offset))
	}
}

func (h *classHasher) fixed() {
	key, width := h.argument("src"), h.argument("width")
	for _, longest := range xxhClasses {
		longer := h.newLabel("longer")
		h.CMPQ(width, u32(longest))
		h.JA(longer)
		hash := h.formula(longest)
		h.loop(h.n, 1, func(i reg.Register) {
			h.prefetchPacked(key, longest)
			h.MOVQ(hash(key, width), element(h.dst, i, 8))
			h.ADDQ(width, key)
		})
		h.leave()
		h.place(longer)
	}
	h.leave()
}

func (h *classHasher) list() {
	list, stride, following := h.argument("list"), h.argument("stride"), h.argument("lead")
	h.ADDQ(list, following)
	header, limit := h.GP64(), h.GP64()
	h.MOVQ(list, header)
	h.MOVL(u32(255), limit.As32())
	h.loop(h.n, 1, func(i reg.Register) {
		length := h.GP64()
		h.MOVQ(at(header).Offset(8), length)
		h.CMPQ(length, limit)
		h.CMOVQCC(limit, length)
		h.MOVB(length.As8(), h.lengths.Idx(i, 1))
		h.ADDQ(stride, header)
	})
	h.eachClass(func(i reg.Register, longest int) reg.Register {
		key, next := h.GP64(), h.GP64()
		h.MOVQ(i, key)
		h.IMULQ(stride, key)
		h.PREFETCHT0(element(list, key, 1).Offset(2 * keysAhead))
		h.MOVQ(element(following, key, 1), next)
		if longest <= 16 { // the following keys are likely to be short too
			h.PREFETCHT0(at(next))
		} else {
			length := h.GP64()
			h.MOVQ(element(following, key, 1).Offset(8), length)
			h.prefetchKey(next, length)
		}
		h.MOVQ(element(list, key, 1), key)
		return key
	})
}

// packed reads each offset once, and checks it. So the kernel stays inside the
// data even if the caller changes its offsets meanwhile.
func (h *classHasher) packed() {
	starts, offsets := h.AllocLocal(64*8), h.argument("offsets")
	data, dataSize := h.slice("data")
	size, limit, lowBytes := h.YMM(), h.constant(255, h.YMM()), h.constant(0x0800, h.YMM())
	h.VMOVQ(dataSize, size.AsX())
	h.VPBROADCASTQ(size.AsX(), size)
	lastFour := h.GP64()
	h.LEAQ(at(h.n).Offset(-4), lastFour)

	measure := func(offsetSize uint8, load func(from, to op)) {
		h.loop(h.n, 4, func(i reg.Register) {
			h.CMPQ(i, lastFour)
			h.CMOVQCC(lastFour, i) // the last four overlap those before
			start, end, length, bad, room := h.YMM(), h.YMM(), h.YMM(), h.YMM(), h.YMM()
			h.PREFETCHT0(element(offsets, i, offsetSize).Offset(keysAhead))
			load(element(offsets, i, offsetSize), start)
			load(element(offsets, i, offsetSize).Offset(int(offsetSize)), end)
			h.VMOVDQU(start, starts.Idx(i, 8))
			h.VPSUBQ(start, end, length)
			// The length becomes 255 if any of these is negative.
			h.VPSUBQ(length, limit, bad)
			h.VPSUBQ(end, size, room)
			for _, term := range []vector{room, start, end, length} {
				h.VPOR(term, bad, bad)
			}
			h.VBLENDVPD(bad, limit, length, length)
			h.VPSHUFB(lowBytes, length, length)
			upper := h.XMM()
			h.VEXTRACTI128(u8(1), length, upper)
			h.VPUNPCKLWD(upper, length.AsX(), upper)
			h.VMOVD(upper, h.lengths.Idx(i, 1))
		})
	}
	wide, measured := h.newLabel("wide"), h.newLabel("measured")
	h.CMPB(h.Load(h.Param("offsetSize"), h.GP8()), u8(4))
	h.JNE(wide)
	measure(4, func(from, to op) { h.VPMOVZXDQ(from, to) })
	h.JMP(measured)
	h.place(wide)
	measure(8, h.VMOVDQU)
	h.place(measured)

	h.eachClass(func(i reg.Register, longest int) reg.Register {
		key := h.GP64()
		h.MOVQ(starts.Idx(i, 8), key)
		h.ADDQ(data, key)
		h.prefetchPacked(key, longest)
		return key
	})
}

// eachClass hashes the keys that have a class, and returns from the kernel with
// the set of the others. The function locate gives the address of key i, and
// prefetches keys to come.
func (h *classHasher) eachClass(locate func(i reg.Register, longest int) reg.Register) {
	left, done := h.GP64(), h.newLabel("done")
	h.MOVQ(i32(-1), left)
	h.BZHIQ(h.n, left, left)
	h.piecesAVX512(left, locate)
	h.TESTQ(left, left)
	h.JZ(done)

	// With one subtracted, the length of an empty key wraps round to beyond every class.
	halves, ones := [2]vector{h.YMM(), h.YMM()}, h.YMM()
	h.VPCMPEQB(ones, ones, ones)
	for i, half := range halves {
		h.VPADDB(h.lengths.Offset(32*i), ones, half)
	}
	for _, longest := range xxhClasses {
		members, upper, empty := h.GP64(), h.GP64(), h.newLabel("empty")
		bound := h.constant(uint64(longest-1)*0x0101010101010101, h.YMM())
		for i, set := range []reg.GPVirtual{members, upper} {
			within := h.YMM()
			h.VPMAXUB(bound, halves[i], within)
			h.VPCMPEQB(bound, within, within)
			h.VPMOVMSKB(within, set.As32())
		}
		h.SHLQ(u8(32), upper)
		h.ORQ(upper, members)
		h.ANDQ(left, members)
		h.JZ(empty)
		h.XORQ(members, left)

		hash := h.formula(longest)
		h.eachMember(members, func(i reg.Register) {
			key, length := locate(i, longest), h.GP64()
			h.MOVBLZX(h.lengths.Idx(i, 1), length.As32())
			h.MOVQ(hash(key, length), element(h.dst, i, 8))
		})
		h.TESTQ(left, left)
		h.JZ(done)
		h.place(empty)
	}
	// The skipped keys still do their share of the prefetching.
	skipped := h.GP64()
	h.MOVQ(left, skipped)
	h.eachMember(skipped, func(i reg.Register) { locate(i, 256) })
	h.place(done)
	h.Store(left, h.ReturnIndex(0))
	h.leave()
}

func (h *classHasher) number(value uint64) reg.Register {
	r := h.GP64()
	h.MOVQ(operand.U64(value), r)
	return r
}

func (h *classHasher) xorShift(x reg.Register, bits u8) {
	shifted := h.GP64()
	h.MOVQ(x, shifted)
	h.SHRQ(bits, shifted)
	h.XORQ(shifted, x)
}

func (h *classHasher) avalanche(x reg.Register) reg.Register {
	h.xorShift(x, 37)
	h.IMULQ(h.number(xxhAvalanchePrime), x)
	h.xorShift(x, 32)
	return x
}

// formula returns what writes the hash of one key in a class.
func (h *classHasher) formula(longest int) func(key, length reg.Register) reg.Register {
	switch longest {
	case 3:
		return h.upTo3
	case 8:
		return h.upTo8
	case 16:
		return h.upTo16
	case 240:
		return h.upTo240
	}
	return func(key, length reg.Register) reg.Register { return h.upTo128(key, length, longest/32) }
}

func (h *classHasher) upTo3(key, length reg.Register) reg.Register {
	// From the low byte up: the last byte, the length, the first and the middle one.
	x, part := h.GP64(), h.GP64()
	h.MOVQ(length, x)
	h.SHRQ(u8(1), x)
	h.MOVBLZX(element(key, x, 1), x.As32())
	for _, next := range []op{at(key), length.(reg.GP).As8(), element(key, length, 1).Offset(-1)} {
		h.SHLQ(u8(8), x)
		h.MOVBLZX(next, part.As32())
		h.ORQ(part, x)
	}
	h.MOVL(u32(secretWord(0)^secretWord(0)>>32), part.As32())
	h.ADDQ(field(h.hasher, "Hasher_seed"), part)
	h.XORQ(part, x)
	h.xorShift(x, 33)
	h.IMULQ(h.number(0xc2b2ae3d27d4eb4f), x)
	h.xorShift(x, 29)
	h.IMULQ(h.number(0x165667b19e3779f9), x)
	h.xorShift(x, 32)
	return x
}

func (h *classHasher) upTo8(key, length reg.Register) reg.Register {
	x, a, b := h.GP64(), h.GP64(), h.GP64()
	h.MOVL(at(key), x.As32())
	h.MOVL(element(key, length, 1).Offset(-4), a.As32())
	h.SHLQ(u8(32), x)
	h.XORQ(field(h.hasher, "Hasher_short"), a)
	h.XORQ(a, x)
	h.RORXQ(u8(64-49), x, a)
	h.RORXQ(u8(64-24), x, b)
	h.XORQ(a, x)
	h.XORQ(b, x)
	prime := h.number(xxhUpTo8Prime)
	h.IMULQ(prime, x)
	h.MOVQ(x, a)
	h.SHRQ(u8(35), a)
	h.ADDQ(length, a)
	h.XORQ(a, x)
	h.IMULQ(prime, x)
	h.xorShift(x, 28)
	return x
}

func (h *classHasher) upTo16(key, length reg.Register) reg.Register {
	last, sum, high := h.GP64(), h.GP64(), h.GP64()
	h.MOVQ(element(key, length, 1).Offset(-8), last)
	h.XORQ(field(h.hasher, "Hasher_high"), last)
	h.LEAQ(element(last, length, 1), sum)
	h.MOVQ(at(key), reg.RDX)
	h.XORQ(field(h.hasher, "Hasher_low"), reg.RDX)
	h.MULXQ(last, last, high)
	h.BSWAPQ(reg.RDX)
	h.ADDQ(reg.RDX, sum)
	h.XORQ(high, last)
	h.ADDQ(last, sum)
	return h.avalanche(sum)
}

// mix adds 16 bytes of the key to sum, with 16 bytes of the secret.
func (h *classHasher) mix(sum reg.Register, bytes, secret mem) {
	second := h.GP64()
	h.MOVQ(bytes, reg.RDX)
	h.MOVQ(bytes.Offset(8), second)
	h.XORQ(secret, reg.RDX)
	h.XORQ(secret.Offset(8), second)
	h.MULXQ(second, second, reg.RDX)
	h.XORQ(reg.RDX, second)
	h.ADDQ(second, sum)
}

// upTo128 takes so many pieces of 16 bytes from each end of the key.
func (h *classHasher) upTo128(key, length reg.Register, pieces int) reg.Register {
	sum := h.number(xxhLengthPrime)
	h.IMULQ(length, sum)
	for i := range pieces {
		h.mix(sum, at(key).Offset(16*i), h.secret.Offset(32*i))
		h.mix(sum, element(key, length, 1).Offset(-16*(i+1)), h.secret.Offset(32*i+16))
	}
	return h.avalanche(sum)
}

func (h *classHasher) upTo240(key, length reg.Register) reg.Register {
	sum := h.number(xxhLengthPrime)
	h.IMULQ(length, sum)
	for offset := 0; offset < 128; offset += 16 {
		h.mix(sum, at(key).Offset(offset), h.secret.Offset(offset))
	}
	h.avalanche(sum)
	end, top, done := h.GP64(), h.newLabel("piece"), h.newLabel("done")
	h.MOVL(u32(128), end.As32())
	h.place(top)
	h.ADDQ(u8(16), end)
	h.CMPQ(end, length)
	h.JA(done)
	h.mix(sum, element(key, end, 1).Offset(-16), h.secret.Idx(end, 1).Offset(-16))
	h.JMP(top)
	h.place(done)
	h.mix(sum, element(key, length, 1).Offset(-16), h.secret.Offset(240))
	return h.avalanche(sum)
}
