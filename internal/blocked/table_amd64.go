//go:build !purego

package blocked

import (
	"math"
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
)

// table holds the constants that the kernels need for one list of sizes.
//
// To find a hash, each lane works out one partition's bit and picks it from the
// block. To mark one, each lane stands for a word of the block, and in each of a
// few rounds works out the bit of one partition that overlaps that word.
//
// It has no pointers, so that the allocator aligns it to a cache line.
type table struct {
	find [2]group
	mark [6]group // AVX-512: one a round. AVX2: two, for the halves of the block
	ones [8]uint64

	scale [8]float64 // for setFloat

	wordBits [8]uint64 // for markIFMARotated
	low5     [8]uint32 // for finding with AVX2

	permutation permutation

	level            kernel.Level
	finding, marking variant
}

// permutation lets AVX2 mark a hash from the one vector of remainders that finds it.
// It serves up to 8 partitions, of which at most two overlap any 32-bit word. The
// second of those starts inside the word, and its bits there are called its head.
type permutation struct {
	firsts   [16]uint32 // for each word, the first partition that overlaps it
	offsets  [16]uint32 // and that partition's start, counted from the word's
	heads    [16]uint32 // the second partition, or else 0, which has no head
	headBits [8]uint32  // for each partition, the lowest bit of its head, if it has one
}

// The variants. Finding has one for each number of groups, and marking for each
// number of rounds.
const (
	findIFMAx1 variant = iota + 1
	findIFMAx2
	markIFMAx2
	markIFMAx3
	markIFMAx4
	markIFMARotated // see canRotate

	findFloatx1 // only batches have the Float variants
	findFloatx2
	markFloatx2
	markFloatx3
	markFloatx4

	findAVX2x1
	findAVX2x2
	markAVX2x2
	markAVX2x3
	markAVX2Permuted // see permutation
)

// instructionSets says how each level's kernels want their table.
var instructionSets = map[kernel.Level]struct {
	wordBits int    // of a lane
	findFrom uint64 // the bit from which finding counts positions; AVX2 tells the halves of a block by the sign
	set      func(g *group, lane int, p partition, origin uint64)
	finding  []variant // for 1 group, 2 groups
	marking  []variant // for 2 rounds, 3 rounds, ...
}{
	kernel.AVX2:   {32, Bits / 2, (*group).setAVX2, []variant{findAVX2x1, findAVX2x2}, []variant{markAVX2x2, markAVX2x3}},
	kernel.AVX512: {64, 0, (*group).setFloat, []variant{findFloatx1, findFloatx2}, []variant{markFloatx2, markFloatx3, markFloatx4}},
	kernel.IFMA:   {64, 0, (*group).setIFMA, []variant{findIFMAx1, findIFMAx2}, []variant{markIFMAx2, markIFMAx3, markIFMAx4}},
}

// group holds the constants of start + hash mod size, for a vector's lanes.
type group [3][8]uint64

// setIFMA fills a 64-bit lane, for two IFMA instructions: the low 52 bits of the hash times
// ⌈2^52/size⌉ are the fraction of hash/size, and the high bits of that times the size the remainder.
// A plain broadcast fills both halves of the lane, which multiplies the hash by
// 1 + 2^32. Modulo 2^52, multiplying the reciprocal by 1 - 2^32 undoes that. It
// is then one short, because the product is added to the lane.
func (g *group) setIFMA(lane int, p partition, origin uint64) {
	reciprocal := (1<<52-1)/p.size + 1
	g[0][lane], g[1][lane], g[2][lane] = reciprocal-reciprocal<<32-1, p.size, p.start-origin
}

// setFloat fills a 64-bit lane for AVX-512 without IFMA. Adding hash/size to 2^36
// leaves 16 bits of its fraction at the bottom of a float64. Both roundings are
// upwards, by under 2 units in all; times a size of at most 512, that is less than one.
func (g *group) setFloat(lane int, p partition, origin uint64) {
	g[0][lane], g[1][lane], g[2][lane] = math.Float64bits(1/float64(p.size))+1, p.size, p.start-origin
}

// setAVX2 fills a 32-bit lane. The hash times ⌈2^32/size⌉ is the fraction of
// hash/size, but for an excess, most of which the hash's high half gives. The top 15
// bits of what is left are within 2 units of the truth, and never wrap around. Times
// a size of at most 512, that is far less than a half, so rounding gives the remainder.
func (g *group) setAVX2(lane int, p partition, origin uint64) {
	rows, quotient := (*[4][8]uint32)(unsafe.Pointer(g)), 1<<48/p.size+1
	whole := (quotient + 1<<16 - 1) >> 16
	excess := whole<<16 - quotient
	rows[0][lane], rows[1][lane] = uint32(whole), uint32(excess)<<16
	rows[2][lane], rows[3][lane] = uint32(p.size), uint32(p.start-origin)
}

// newTable returns nil if the partitions are too many or too small for the
// kernels, which those chosen by Choose never are.
func newTable(of *Tables, level kernel.Level) *table {
	isa := instructionSets[level]
	wordBits, set, groups := isa.wordBits, isa.set, (len(of.parts)+7)/8
	overlaps, rounds := of.overlaps(uint64(wordBits))
	if groups > len(isa.finding) || rounds > len(isa.marking)+1 {
		return nil
	}
	t := &table{level: level, finding: isa.finding[groups-1], marking: isa.marking[rounds-2]}
	switch {
	case t.marking == markAVX2x2 && groups == 1:
		t.marking, t.permutation = markAVX2Permuted, newPermutation(of.parts, overlaps)
	case t.marking == markIFMAx2 && canRotate(overlaps):
		t.marking = markIFMARotated
	}
	for i := range 16 { // spare lanes repeat partitions
		set(&t.find[i/8], i%8, of.parts[i%len(of.parts)], isa.findFrom)
	}
	for word, parts := range overlaps {
		for round := range rounds {
			i, p := round*len(overlaps)/8+word/8, parts[round%len(parts)]
			set(&t.mark[i], word%8, of.parts[p], uint64(word*wordBits))
		}
	}
	for lane := range 8 {
		t.ones[lane], t.scale[lane], t.wordBits[lane], t.low5[lane] = 1|1<<wordBits, 1<<36, 64, 31
	}
	return t
}

func newPermutation(parts []partition, overlaps [][]int) (p permutation) {
	for word, here := range overlaps {
		p.firsts[word], p.offsets[word] = uint32(here[0]), uint32(parts[here[0]].start)-uint32(32*word)
		if len(here) == 2 {
			p.heads[word], p.headBits[here[1]] = uint32(here[1]), 1<<(parts[here[1]].start%32)
		}
	}
	return p
}

// canRotate reports whether each word's second partition is the next word's first.
// The second round can then take the first one's results, from the next lane.
func canRotate(overlaps [][]int) bool {
	for word, here := range overlaps {
		if len(here) == 2 && (word+1 == len(overlaps) || overlaps[word+1][0] != here[1]) {
			return false
		}
	}
	return true
}

// overlaps lists the partitions that overlap each word of a block, and returns
// the rounds that it takes to cover them all, at least 2. A word past the last
// partition lists that one, whose bit never falls in it.
func (t *Tables) overlaps(wordBits uint64) (words [][]int, rounds int) {
	words, rounds = make([][]int, Bits/wordBits), 2
	for i, p := range t.parts {
		for word := p.start / wordBits; word*wordBits < p.start+p.size; word++ {
			words[word] = append(words[word], i)
			rounds = max(rounds, len(words[word]))
		}
	}
	for word := range words {
		if words[word] == nil {
			words[word] = []int{len(t.parts) - 1}
		}
	}
	return words, rounds
}
