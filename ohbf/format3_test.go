package ohbf_test

import (
	"math"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/ohbf"
)

// A format3 is a file of the present format, saved or live. Its methods follow docs/format.md,
// and use none of the package's own code.
type format3 []byte

// The offsets in a live file's control area.
const (
	atHeld   = 0
	atTurn   = 24
	atStages = 64
	atSwept  = 72
	atClock  = 80
)

func (d format3) word(offset uint64) uint64 { return documented(d).word(offset) }

func (d format3) setWord(offset, value uint64) { documented(d).setWord(offset, value) }

func (d format3) headerSize() uint64 { return documented(d).field(12, 4) }

func (d format3) kind() ohbf.Kind { return ohbf.Kind(d[17]) }

func (d format3) isLive() bool { return d[19]&1 != 0 }

// A record is a stage, and where its parts lie in the file.
type record struct {
	blocked           bool
	arrays, blocks    uint64
	sizes             []uint64
	held, swept       uint64
	headerAt, arrayAt uint64
	arrayEnd          uint64 // where a live file has the stage's control area
}

// records reads a header's stages, with their arrays as if they started at 0, and its metadata.
func (d format3) records() (all []record, metadata []byte) {
	at := uint64(120)
	for range d[22] {
		r := record{blocked: d[at] == 2, arrays: uint64(d[at+1]), blocks: d.word(at + 8), held: d.word(at + 16), swept: d.word(at + 32)}
		k, bits := d[at+2], 512*r.blocks
		for at += 40; len(r.sizes) < int(k); at += 8 {
			if r.sizes = append(r.sizes, d.word(at)); !r.blocked {
				bits += d.word(at)
			}
		}
		if d.kind() != ohbf.KindPlain {
			bits *= 4
		}
		r.arrayEnd = padded((bits + 7) / 8)
		all = append(all, r)
	}
	return all, d[at:][:d.word(112)]
}

func (d format3) stages() []record {
	if d.isLive() {
		return d.liveStages()
	}
	stages, _ := d.records()
	at := d.headerSize()
	for i := range slices.Backward(stages) {
		stages[i].arrayAt, stages[i].arrayEnd = at, at+stages[i].arrayEnd
		at = stages[i].arrayEnd
	}
	return stages
}

func (d format3) liveStages() (stages []record) {
	for at := uint64(0); len(stages) == 0 || uint64(len(stages)) < d.word(stages[0].arrayEnd+atStages); {
		own, _ := d[at:].records()
		r := own[0]
		r.headerAt, r.arrayAt = at, at+d[at:].headerSize()
		r.arrayEnd += r.arrayAt
		r.held, r.swept = d.word(r.arrayEnd+atHeld), d.word(r.arrayEnd+atSwept)
		if at = r.arrayEnd + 128; len(stages) == 0 {
			at = r.arrayEnd + 8192 + 4*4096
		}
		stages = append(stages, r)
	}
	return stages
}

func (d format3) controlAt() uint64 { return d.stages()[0].arrayEnd }

func (d format3) locksAt() uint64 { return d.controlAt() + 8192 }

func (d format3) rootEnd() uint64 { return d.locksAt() + 4*4096 }

func (d format3) lockAt(key uint64) uint64 {
	return d.locksAt() + 4*(low64(d.hash(key))*0x9e3779b97f4a7c15>>52)
}

func (d format3) size() uint64 {
	stages := d.stages()
	if !d.isLive() {
		return stages[0].arrayEnd + 16
	}
	return max(d.rootEnd(), stages[len(stages)-1].arrayEnd+128)
}

func (d format3) len() (sum uint64) {
	if !d.isLive() {
		return d.word(40) + d.word(d.size()-16)
	}
	for i := range uint64(64) {
		sum += d.word(d.controlAt() + 128*i + 8)
	}
	return sum
}

func (d format3) hash(key uint64) *big.Int {
	first, _ := d.records()
	return documentedHash(d[16], d.word(24), digestSize(d[18] == 2, first[0].blocked, first[0].sizes), key)
}

func (r record) positions(h *big.Int) (positions []uint64) {
	if !r.blocked {
		return remainders(h, 0, r.sizes)
	}
	x, blocks := low64(h), r.blocks/r.arrays
	for array := range r.arrays {
		positions = append(positions, inBlock(x, array*blocks, blocks, r.sizes)...)
		x = (x ^ x>>32) * 0x9e3779b97f4a7c15
		x ^= x >> 29
	}
	return positions
}

func (d format3) has(stages []record, h *big.Int) bool {
	clock := d.word(72)
	if d.isLive() {
		clock = d.word(stages[0].arrayEnd + atClock)
	}
	return slices.ContainsFunc(stages, func(r record) bool {
		return !slices.ContainsFunc(r.positions(h), func(position uint64) bool {
			return !isSet(d.kind(), d[r.arrayAt:], position, d.word(64), clock, r.swept)
		})
	})
}

// sealHeader makes the checksum of the header right, if the data holds one.
func (d format3) sealHeader() format3 {
	if len(d) >= 64 && d.headerSize() <= uint64(len(d)) {
		d.setWord(56, 0)
		d.setWord(56, xxh3.Hash(d[:d.headerSize()]))
	}
	return d
}

// reseal makes both checksums of a saved filter right.
func (d format3) reseal() format3 {
	if end := len(d.sealHeader()) - 8; end >= 64 {
		d.setWord(uint64(end), xxh3.Hash(d[:end]))
	}
	return d
}

// requireAgreement holds a filter to what the page says of its file.
func (d format3) requireAgreement(t *testing.T, f *ohbf.Filter) {
	require.Equal(t, "\x89OHBF\r\n\x1a\x03\x00\x00\x00", string(d[:12]))
	stages, sealed, info, kind := d.stages(), slices.Clone(d), f.Info(), d.kind()
	for _, r := range stages {
		sealed[r.headerAt:].sealHeader()
	}
	if !d.isLive() {
		sealed.reseal()
	}
	require.Equal(t, d, sealed)
	if kind == ohbf.KindPlain && d[18] == 2 {
		kind = ohbf.KindGrowing
	}
	_, metadata := d.records()
	require.Equal(t,
		[]any{info.Kind, info.Growth, info.Len, info.Capacity, info.AskedRate, info.TTL, info.ManualClock, info.Shared},
		[]any{kind, ohbf.Growth(d[18]), d.len(), d.word(32), math.Float64frombits(d.word(48)), time.Duration(d.word(64)), d[19]&2 != 0, d.isLive()})
	require.Equal(t,
		[]any{string(info.Metadata), info.Stages, info.Sizes, info.Blocks, info.BlocksPerKey, uint64(len(d))},
		[]any{string(metadata), len(stages), stages[0].sizes, stages[0].blocks, stages[0].arrays, d.size()})
	for _, key := range slices.Concat(sequence(0, 1200), sequence(5000, 50)) {
		require.Equal(t, f.ContainsUint64(key), d.has(stages, d.hash(key)), "key %d", key)
	}
}
