package main

import "github.com/mmcloughlin/avo/reg"

// The initialization vector, rotations and message schedule of RFC 7693.
var (
	blakeIV = []uint64{
		0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
		0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
	}
	// Each half of the function G makes two right rotations, by these many bits.
	blakeRotations = [2][2]int{{32, 24}, {16, 63}}
	blakeSigma     = [10][16]uint64{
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

const (
	blakeRounds     = 12
	blakeBlockWords = 16
	// A short block is zero after this many words, so its kernels leave out the
	// additions of the rest. It is shortWords in package blake.
	blakeShortWords = 5
)

// blakeWord returns which word of the message is added in one half of the
// function G, on a column (or, if diagonal is 1, on the diagonal that starts there).
func blakeWord(round, diagonal, column, half int) int {
	return int(blakeSigma[round%10][8*diagonal+2*column+half])
}

// blakeTables are the addresses of the constants that the kernels share.
type blakeTables struct {
	iv       mem
	shuffles map[int]op // the byte orders that rotate words right, by bits
}

func genBlake(g *gen) {
	tables := blakeTables{
		iv: g.data("iv", blakeIV...),
		shuffles: map[int]op{
			24: g.data("rotate24", 0x0201000706050403, 0x0a09080f0e0d0c0b, 0x0201000706050403, 0x0a09080f0e0d0c0b),
			16: g.data("rotate16", 0x0100070605040302, 0x09080f0e0d0c0b0a, 0x0100070605040302, 0x09080f0e0d0c0b0a),
		},
	}
	genBlakeRows(g, tables, "oneBlockAVX512", blakeBlockWords, true)
	genBlakeRows(g, tables, "oneShortBlockAVX512", blakeShortWords, true)
	genBlakeRows(g, tables, "oneBlockAVX2", blakeBlockWords, false)
	genBlakeRows(g, tables, "oneShortBlockAVX2", blakeShortWords, false)
	genBlakeScalar(g, tables, "oneBlockScalar")
	genBlakeLoad(g)
	genBlakeBatch(g, tables)
}

// rotateAVX2 rotates each word of a vector right, which AVX2 has no instruction
// for. Only a rotation by 63 bits overwrites spare.
func (g *gen) rotateAVX2(bits int, words, spare reg.VecVirtual, shuffles map[int]op) {
	switch bits {
	case 32:
		g.VPSHUFD(u8(0xb1), words, words)
	case 63:
		g.VPSRLQ(u8(63), words, spare)
		g.VPADDQ(words, words, words)
		g.VPOR(spare, words, words)
	default:
		g.VPSHUFB(shuffles[bits], words, words)
	}
}
