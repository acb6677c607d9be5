package ohbf_test

import (
	"encoding/hex"
	"math"
	"math/big"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/testkit"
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

// sampleKeys has keys that the frozen files have, in their first stage and later, and keys that they lack.
func sampleKeys() []uint64 {
	return slices.Concat(testkit.OrShort(sequence(0, 1200), sequence(180, 80)), sequence(1080, 40), sequence(5000, 50))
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
	for _, key := range sampleKeys() {
		require.Equal(t, f.ContainsUint64(key), d.has(stages, d.hash(key)), "key %d", key)
	}
}

// An exhibit is one of the files in testdata/v3, and its twin in testdata/live3. They stand for
// users' files, and are never rewritten.
type exhibit struct {
	name  string
	build func(t testing.TB) *ohbf.Filter
	keys  []uint64
}

func exhibits() (all []exhibit) {
	for _, s := range specimens() {
		all = append(all, exhibit{s.String(), func(t testing.TB) *ohbf.Filter {
			f := s.build(t)
			f.AddMany(integersFrom(200, map[ohbf.Layout]int{ohbf.Partitioned: 300, ohbf.Blocked: 1400}[s.layout])) // so that it has grown
			return f
		}, slices.Concat(s.keys(), sequence(200, 300))})
	}
	holding := func(name string, create func() (*ohbf.Filter, error)) exhibit {
		return exhibit{name, func(t testing.TB) *ohbf.Filter {
			f := keep(t, must(create()))
			f.AddMany(integersFrom(0, 150))
			return f
		}, sequence(0, 150)}
	}
	return append(all,
		holding("not-grown", func() (*ohbf.Filter, error) { return ohbf.New(200, 0.01) }),
		holding("fixed", func() (*ohbf.Filter, error) { return ohbf.New(100, 0.01, ohbf.Fixed(), ohbf.Counting()) }),
		holding("from-sizes", func() (*ohbf.Filter, error) { return ohbf.FromSizes([]uint64{169, 171, 172}, ohbf.WithBlocks(3)) }),
		holding("three-blocks", func() (*ohbf.Filter, error) { return ohbf.New(200, 1e-9, ohbf.WithLayout(ohbf.Blocked)) }),
	)
}

func (s exhibit) bytes() format3 { return must(os.ReadFile("testdata/v3/" + s.name + ".ohbf")) }

func eachExhibit(t *testing.T, test func(t *testing.T, s exhibit)) {
	for _, s := range exhibits() {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

func TestVectorsFrozenFilesOfFormat3(t *testing.T) {
	eachExhibit(t, func(t *testing.T, s exhibit) {
		want, data := s.build(t), []byte(s.bytes())
		assert.Equal(t, data, must(want.MarshalBinary()))
		assert.Equal(t, want.Info(), must(ohbf.Inspect("testdata/v3/"+s.name+".ohbf")))
		for _, option := range []ohbf.Option{nil, ohbf.Concurrent(), ohbf.SkipChecksum()} {
			for way, load := range loadersAndViews(t, data, option) {
				f, err := load()
				require.NoError(t, err, way)
				assert.True(t, keep(t, f).Equal(want), way)
				assert.Equal(t, len(s.keys), countPresent(f, ohbf.Uint64Keys(s.keys)), way)
				assert.Equal(t, data, must(f.MarshalBinary()), way)
			}
		}
	})
}

func TestFrozenLiveFilesOfFormat3(t *testing.T) {
	eachExhibit(t, func(t *testing.T, s exhibit) {
		data := format3(must(os.ReadFile("testdata/live3/" + s.name + ".ohbf")))
		f, path := openCopy(t, data)
		data.requireAgreement(t, f)
		assert.Equal(t, []byte(s.bytes()), must(keep(t, must(ohbf.Load(path))).MarshalBinary()))
		f.AddMany(integersFrom(10_000, 3000))
		assert.NoError(t, f.Err())
		assert.Equal(t, 3000+len(s.keys), countPresent(f, integersFrom(10_000, 3000))+countPresent(f, ohbf.Uint64Keys(s.keys)))
	})
}

func TestTheDocumentedFormat3(t *testing.T) {
	eachExhibit(t, func(t *testing.T, s exhibit) {
		f := keep(t, must(ohbf.FromBytes(s.bytes())))
		s.bytes().requireAgreement(t, f)
		for step := 0; f.Kind() == ohbf.KindExpiring && step < 16; step++ { // until the stamps have come round
			require.NoError(t, f.Advance(f.Info().Clock.Add(8*time.Minute)))
			f.AddUint64(uint64(step))
			format3(must(f.MarshalBinary())).requireAgreement(t, f)
		}
	})
}

func TestTheDocumentedExample(t *testing.T) {
	var want []byte
	page := string(must(os.ReadFile("../docs/format.md")))
	for _, line := range regexp.MustCompile(`(?m)^ *(\d+)  ((?: ?[0-9a-f]{2}){16})\r?$`).FindAllStringSubmatch(page, -1) {
		want = append(want, make([]byte, must(strconv.Atoi(line[1]))-len(want))...)
		want = append(want, must(hex.DecodeString(strings.ReplaceAll(line[2], " ", "")))...)
	}
	f := keep(t, must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithHash(ohbf.External), ohbf.Counting(), ohbf.WithMetadata([]byte("hi")))))
	f.AddMany(ohbf.HashKeys([]uint64{100, 100, 37}))
	assert.Equal(t, hex.Dump(want), hex.Dump(must(f.MarshalBinary())))
}

func TestDamageToAGrownFilterIsAnError(t *testing.T) {
	requireDamageIsRefused(t, exhibits()[0].bytes())
}

// A save that runs beside writers may hold keys that its header does not count.
func TestTheAddsMadeDuringASaveAreCounted(t *testing.T) {
	d := exhibits()[0].bytes()
	before := keep(t, must(ohbf.FromBytes(d)))
	d.setWord(d.size()-16, 1024)
	after := keep(t, must(ohbf.FromBytes(d.reseal())))
	assert.Equal(t, before.Len()+1024, after.Len())
	after.AddMany(integersFrom(10_000, 10))
	assert.Equal(t, before.Stages()+1, after.Stages())
}

func TestWellSealedNonsenseInFormat3(t *testing.T) {
	const plain, counting, expiring, notGrown, threeBlocks = 1, 3, 5, 8, 11 // indexes of exhibits
	set := func(offset, value uint64) func(format3) { return func(d format3) { d.setWord(offset, value) } }
	setByte := func(offset int, value byte) func(format3) { return func(d format3) { d[offset] = value } }
	for _, c := range []struct {
		exhibit int
		edit    func(format3)
		kind    error
		message string
	}{
		{plain, setByte(8, 4), ohbf.ErrUnsupported, "format version 4"},
		{plain, setByte(12, 1), ohbf.ErrCorrupt, "the header cannot have"},
		{plain, setByte(15, 0xff), ohbf.ErrCorrupt, "the header cannot have"},
		{plain, setByte(16, 9), ohbf.ErrUnsupported, "unknown hash 9"},
		{plain, setByte(17, 4), ohbf.ErrUnsupported, "unknown kind 4"},
		{plain, setByte(18, 4), ohbf.ErrUnsupported, "unknown growth 4"},
		{plain, setByte(18, 3), ohbf.ErrCorrupt, "cannot have 3 stages"},
		{plain, setByte(19, 4), ohbf.ErrUnsupported, "unknown flags"},
		{plain, setByte(19, 2), ohbf.ErrCorrupt, "manual clock"},
		{plain, setByte(20, 99), ohbf.ErrUnsupported, "unknown key format 99"},
		{plain, setByte(22, 0), ohbf.ErrCorrupt, "0 stages"},
		{plain, setByte(22, 2), ohbf.ErrCorrupt, "padding"},
		{plain, setByte(22, 33), ohbf.ErrCorrupt, "33 stages"},
		{plain, setByte(23, 1), ohbf.ErrCorrupt, "padding"},
		{plain, set(32, 0), ohbf.ErrCorrupt, "capacity"},
		{plain, set(40, 1<<63), ohbf.ErrCorrupt, "len is"},
		{plain, set(48, math.Float64bits(math.NaN())), ohbf.ErrCorrupt, "rate NaN"},
		{plain, set(112, math.MaxUint64), ohbf.ErrCorrupt, "lengths"},
		{plain, setByte(120, 9), ohbf.ErrUnsupported, "unknown layout 9"},
		{plain, set(136, 1<<63), ohbf.ErrCorrupt, "a stage's count"},
		{counting, set(128, 1<<32), ohbf.ErrCorrupt, "truncated"}, // a terabyte
		{counting, set(152, 1), ohbf.ErrCorrupt, "a clock that it lacks"},
		{expiring, set(64, 0), ohbf.ErrCorrupt, "ttl"},
		{expiring, set(80, 1<<63), ohbf.ErrCorrupt, "2262"},
		{notGrown, setByte(121, 1), ohbf.ErrCorrupt, "partitioned layout has none"},
		{notGrown, func(d format3) { d.setWord(168, d.word(160)) }, ohbf.ErrNotCoprime, "share the factor"},
		{notGrown, func(d format3) { d[len(d)-17] = 0x80 }, ohbf.ErrCorrupt, "outside the partitions"},
		{threeBlocks, setByte(121, 0), ohbf.ErrCorrupt, "a key cannot have 0"},
		{threeBlocks, set(128, 20), ohbf.ErrCorrupt, "a key cannot have 3 of 20"},
	} {
		d := exhibits()[c.exhibit].bytes()
		c.edit(d)
		for way, load := range loadersAndViews(t, d.reseal()) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := errorOf(load())
			runtime.ReadMemStats(&after)
			assert.ErrorIs(t, err, c.kind, "%s: %s", way, c.message)
			assert.ErrorContains(t, err, c.message, way)
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20), "%s: %s", way, c.message)
		}
	}
}
