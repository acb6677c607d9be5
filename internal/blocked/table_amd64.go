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

	// AVX2 only. With at most 8 partitions and 2 rounds, marking reuses find's
	// lanes: sources says which partition each word takes in each round and half.
	sources    [4][8]uint32
	wordStarts [16]uint32
	bias, low5 [8]uint32

	level            kernel.Level
	finding, marking variant
}

// The variants. Finding has one for each number of groups, and marking for each
// number of rounds.
const (
	findIFMAx1 variant = iota + 1
	findIFMAx2
	markIFMAx2
	markIFMAx3
	markIFMAx4

	findFloatx1 // only batches have the Float variants
	findFloatx2
	markFloatx2
	markFloatx3
	markFloatx4

	findAVX2x1
	findAVX2x2
	markAVX2x2
	markAVX2x3
	markAVX2Permuted // see table.sources
)

// instructionSets says how each level's kernels want their table.
var instructionSets = map[kernel.Level]struct {
	wordBits int // of a lane
	set      func(g *group, lane int, p partition, origin uint64)
	finding  []variant // for 1 group, 2 groups
	marking  []variant // for 2 rounds, 3 rounds, ...
}{
	kernel.AVX2:   {32, (*group).setAVX2, []variant{findAVX2x1, findAVX2x2}, []variant{markAVX2x2, markAVX2x3}},
	kernel.AVX512: {64, (*group).setFloat, []variant{findFloatx1, findFloatx2}, []variant{markFloatx2, markFloatx3, markFloatx4}},
	kernel.IFMA:   {64, (*group).setIFMA, []variant{findIFMAx1, findIFMAx2}, []variant{markIFMAx2, markIFMAx3, markIFMAx4}},
}

// group holds the constants of start + hash mod size, for a vector's lanes.
type group [3][8]uint64

// setIFMA fills a 64-bit lane, for the two IFMA instructions of partition.bit.
// A plain broadcast fills both halves of the lane, which multiplies the hash by
// 1 + 2^32. Modulo 2^52, multiplying the reciprocal by 1 - 2^32 undoes that. It
// is then one short, because the product is added to the lane.
func (g *group) setIFMA(lane int, p partition, origin uint64) {
	g[0][lane], g[1][lane], g[2][lane] = p.reciprocal-p.reciprocal<<32-1, p.size, p.start-origin
}

// setFloat fills a 64-bit lane for AVX-512 without IFMA. Adding hash/size to 2^36
// leaves 16 bits of its fraction at the bottom of a float64. Both roundings are
// upwards, by under 2 units in all; times a size of at most 512, that is less than one.
func (g *group) setFloat(lane int, p partition, origin uint64) {
	g[0][lane], g[1][lane], g[2][lane] = math.Float64bits(1/float64(p.size))+1, p.size, p.start-origin
}

// setAVX2 fills a 32-bit lane. The fraction hash/size needs only its top 16 bits,
// which come from the hash times ⌊2^32/size⌋ plus its high half times the next
// 16 bits of that quotient. They fall short by under 4 units, which is the bias;
// 4 units times a size of at most 512 is still less than one.
func (g *group) setAVX2(lane int, p partition, origin uint64) {
	rows, quotient := (*[4][8]uint32)(unsafe.Pointer(g)), 1<<48/p.size
	rows[0][lane], rows[1][lane] = uint32(quotient>>16), uint32(quotient)<<16
	rows[2][lane], rows[3][lane] = uint32(p.size)<<16, uint32(p.start-origin)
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
	if t.finding == findAVX2x1 && t.marking == markAVX2x2 {
		t.marking = markAVX2Permuted
	}
	for i := range 16 { // spare lanes repeat partitions
		set(&t.find[i/8], i%8, of.parts[i%len(of.parts)], 0)
	}
	for word, parts := range overlaps {
		for round := range rounds {
			i, p := round*len(overlaps)/8+word/8, parts[round%len(parts)]
			set(&t.mark[i], word%8, of.parts[p], uint64(word*wordBits))
			if i < len(t.sources) {
				t.sources[i][word%8] = uint32(p)
			}
		}
		t.wordStarts[word] = uint32(word * wordBits)
	}
	for lane := range 8 {
		t.ones[lane], t.scale[lane], t.bias[lane], t.low5[lane] = 1|1<<wordBits, 1<<36, 4<<16, 31
	}
	return t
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
