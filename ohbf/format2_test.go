package ohbf_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/ohbf"
)

// A specimen is one of the files in testdata/v2, which stand for users' files and are
// never rewritten. Each was made for 200 keys at 1%.
type specimen struct {
	kind
	config
}

const (
	specimenSeed     = 0x0123456789abcdef
	specimenMetadata = "made for the tests\x00\xff"
)

var specimenStart = time.Unix(1_700_000_000, 0)

func specimens() (all []specimen) {
	for _, k := range kinds {
		all = append(all, specimen{k, keyed[0]}, specimen{k, keyed[3]})
	}
	return all
}

func (s specimen) String() string { return s.Kind.String() + "-" + s.layout.String() }

func (s specimen) path() string { return "testdata/v2/" + s.String() + ".ohbf" }

func (s specimen) bytes() []byte { return must(os.ReadFile(s.path())) }

// keys returns the keys that it has.
func (s specimen) keys() []uint64 {
	if s.Kind == ohbf.KindGrowing {
		return sequence(0, 1100) // enough for a second stage
	}
	return sequence(0, 200)
}

// build goes through the history that the file was saved from.
func (s specimen) build(t testing.TB, more ...ohbf.Option) *ohbf.Filter {
	options := append(slices.Concat(s.kind.options, more), ohbf.WithSeed(specimenSeed))
	if s.Kind == ohbf.KindPlain || s.layout == ohbf.Blocked {
		options = append(options, ohbf.WithMetadata([]byte(specimenMetadata)))
	}
	f, gone := s.new(t, 200, 0.01, options...), ohbf.Uint64Keys(sequence(5000, 50))
	switch s.Kind {
	case ohbf.KindCounting:
		f.AddMany(gone)
		f.AddMany(ohbf.Uint64Keys(s.keys()))
		f.RemoveMany(gone, make([]bool, gone.Len()))
	case ohbf.KindExpiring:
		require.NoError(t, f.Advance(specimenStart.Add(-20*time.Minute)))
		f.AddMany(gone)
		for i, key := range s.keys() {
			require.NoError(t, f.Advance(specimenStart.Add(time.Duration(i)*15*time.Second)))
			f.AddUint64(key)
		}
	default:
		f.AddMany(ohbf.Uint64Keys(s.keys()))
	}
	return f
}

func eachSpecimen(t *testing.T, test func(t *testing.T, s specimen)) {
	for _, s := range specimens() {
		t.Run(s.String(), func(t *testing.T) { test(t, s) })
	}
}

// loadersAndViews adds views, at an even and an odd address, to the ways to load.
func loadersAndViews(t *testing.T, data []byte, options ...ohbf.Option) map[string]func() (*ohbf.Filter, error) {
	ways := loaders(t, data, options...)
	ways["view"] = func() (*ohbf.Filter, error) { return ohbf.View(data, options...) }
	ways["odd view"] = func() (*ohbf.Filter, error) { return ohbf.View(append([]byte{0}, data...)[1:], options...) }
	return ways
}

func TestVectorsFrozenFilesOfFormat2(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		var asThen ohbf.Option // only one kind grew
		if s.Kind != ohbf.KindGrowing {
			asThen = ohbf.Fixed()
		}
		want, info := s.build(t, asThen), must(ohbf.Inspect(s.path()))
		assert.Equal(t,
			[]any{2, s.Kind, want.Len(), want.Stages(), want.Metadata(), uint64(200), 0.01, want.Info().Clock},
			[]any{info.Format, info.Kind, info.Len, info.Stages, info.Metadata, info.Capacity, info.AskedRate, info.Clock})
		info.Format = 3
		for _, option := range []ohbf.Option{nil, ohbf.Concurrent(), ohbf.SkipChecksum()} {
			for way, load := range loadersAndViews(t, s.bytes(), option) {
				f, err := load()
				require.NoError(t, err, way)
				// That one's second stage is partitioned, and a new filter's is blocked.
				assert.Equal(t, s.String() != "growing-partitioned", keep(t, f).Equal(want), way)
				assert.Equal(t, info, f.Info(), way)
				assert.Equal(t, len(s.keys()), countPresent(f, ohbf.Uint64Keys(s.keys())), way)
				requireRoundTrip(t, f)
			}
		}
	})
}

func TestAFilterOfFormat2GoesOnGrowing(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		f, later := keep(t, must(ohbf.Open(s.path()))), integersFrom(10_000, 10_000)
		f.AddMany(later)
		assert.Equal(t, later.Len()+len(s.keys()), countPresent(f, later)+countPresent(f, ohbf.Uint64Keys(s.keys())))
		assert.Less(t, f.CurrentFPRate(), 0.02) // so small a first stage scatters
		assert.NoError(t, f.Err())
		requireRoundTrip(t, f)
	})
}

// A documented is a header of format 1 or 2, and what follows it. Its methods follow docs/format.md, and
// use none of the package's own code.
type documented []byte

func padded(size uint64) uint64 { return (size + 63) / 64 * 64 }

func (d documented) field(offset, size uint64) uint64 {
	var word [8]byte
	copy(word[:], d[offset:][:size])
	return binary.LittleEndian.Uint64(word[:])
}

func (d documented) word(offset uint64) uint64 { return d.field(offset, 8) }

func (d documented) setWord(offset, value uint64) { binary.LittleEndian.PutUint64(d[offset:], value) }

func (d documented) isFormat2() bool { return d.field(8, 4) == 2 }

func (d documented) isLive() bool { return d.isFormat2() && d[53]&1 != 0 }

func (d documented) kind() ohbf.Kind {
	if d.isFormat2() {
		return ohbf.Kind(d[52])
	}
	return ohbf.KindPlain
}

func (d documented) sizesAt() uint64 { return 64 * d.field(8, 4) }

func (d documented) metadataAt() uint64 { return d.sizesAt() + padded(8*d.field(14, 2)) }

func (d documented) arrayAt() uint64 { return d.metadataAt() + padded(d.field(48, 4)) }

// arrayEnd is where the checksum lies, or a live file's control area.
func (d documented) arrayEnd() uint64 {
	if d.kind() == ohbf.KindGrowing {
		return d.arrayAt()
	}
	return d.arrayAt() + padded((d.word(32)+7)/8)
}

func (d documented) stateAt() uint64 { return d.arrayEnd() + 8192 }

func (d documented) locksAt() uint64 {
	return d.stateAt() + map[ohbf.Kind]uint64{ohbf.KindExpiring: 64, ohbf.KindGrowing: 832}[d.kind()]
}

func (d documented) controlEnd() uint64 { return d.locksAt() + 4*4096 }

func (d documented) len() (sum uint64) {
	if !d.isLive() {
		return d.word(40)
	}
	for i := range uint64(64) {
		sum += d.word(d.arrayEnd() + 128*i + 8)
	}
	return sum
}

func (d documented) sizes() (sizes []uint64) {
	for j := range d.field(14, 2) {
		sizes = append(sizes, d.word(d.sizesAt()+8*j))
	}
	return sizes
}

func (d documented) stages() (stages []documented) {
	count, next := d.field(54, 2), d[d.arrayEnd()+64:]
	if d.isLive() {
		count, next = d.word(d.stateAt()), d[d.controlEnd():]
	}
	for range count {
		stages = append(stages, next)
		next = next[next.arrayEnd()+64:]
	}
	return stages
}

func low64(n *big.Int) uint64 { return new(big.Int).And(n, bigOf(math.MaxUint64)).Uint64() }

func bigOf(n uint64) *big.Int { return new(big.Int).SetUint64(n) }

// digestSize returns the bytes of BLAKE2b that a key gets.
func digestSize(strict, blocked bool, sizes []uint64) int {
	if strict {
		return 64
	} else if blocked {
		return 8
	}
	need := new(big.Int).Lsh(bigOf(1), 64)
	for _, m := range sizes {
		need.Mul(need, bigOf(m))
	}
	return min(64, (need.Sub(need, bigOf(1)).BitLen()+7)/8)
}

func documentedHash(hash byte, seed uint64, size int, key uint64) *big.Int {
	if hash == 2 {
		return bigOf(xxh3.HashSeed(integerBytes(key), seed))
	}
	var secret []byte
	if seed != 0 {
		secret = integerBytes(seed)
	}
	hasher := must(blake2b.New(size, secret))
	must(hasher.Write(integerBytes(key)))
	digest := hasher.Sum(nil)
	slices.Reverse(digest)
	return new(big.Int).SetBytes(digest)
}

// remainders returns a hash's position in each partition, where the first partition is at start.
func remainders(h *big.Int, start uint64, sizes []uint64) (positions []uint64) {
	for _, m := range sizes {
		positions = append(positions, start+new(big.Int).Mod(h, bigOf(m)).Uint64())
		start += m
	}
	return positions
}

// inBlock returns a hash's positions in one of so many blocks, from the first on.
func inBlock(x, first, blocks uint64, sizes []uint64) []uint64 {
	block := new(big.Int).Mul(bigOf(x), bigOf(blocks))
	return remainders(bigOf(x%(1<<32)), 512*(first+block.Rsh(block, 64).Uint64()), sizes)
}

func isSet(kind ohbf.Kind, array []byte, position, ttl, clock, swept uint64) bool {
	if kind == ohbf.KindPlain {
		return array[position/8]>>(position%8)&1 == 1
	}
	cell := int64(array[position/2] >> (position % 2 * 4) & 15)
	if cell == 0 || kind == ohbf.KindCounting {
		return cell != 0
	}
	tick := new(big.Int).Lsh(bigOf(clock), 19)
	now, written := max(tick.Div(tick, bigOf(ttl)).Int64(), int64(swept))>>16, int64(swept>>16)+2
	for (written%15+15)%15+1 != cell {
		written--
	}
	return written >= now-8
}

func (d documented) hash(key uint64) *big.Int {
	return documentedHash(d[13], d.word(16), digestSize(d.kind() == ohbf.KindGrowing, d[12] == 2, d.sizes()), key)
}

func (d documented) positions(h *big.Int) []uint64 {
	if d[12] == 2 {
		return inBlock(low64(h), 0, d.word(24), d.sizes())
	}
	return remainders(h, 0, d.sizes())
}

func (d documented) isSet(position uint64) bool {
	clock, swept := d.word(88), d.word(96)
	if d.isLive() {
		swept, clock = d.word(d.stateAt()), d.word(d.stateAt()+8)
	}
	return isSet(d.kind(), d[d.arrayAt():], position, d.word(80), clock, swept)
}

func (d documented) has(h *big.Int) bool {
	if d.kind() == ohbf.KindGrowing {
		return slices.ContainsFunc(d.stages(), func(stage documented) bool { return stage.has(h) })
	}
	return !slices.ContainsFunc(d.positions(h), func(position uint64) bool { return !d.isSet(position) })
}

// reseal makes the checksums right, for as many headers and arrays as the data holds.
func (d documented) reseal() documented {
	for part := d; len(part) >= 64 && part.sizesAt() <= 128 && part.arrayAt() <= uint64(len(part)); {
		part.setWord(56, 0)
		part.setWord(56, xxh3.Hash(part[:part.arrayAt()]))
		end, next := part.arrayEnd(), part.arrayEnd()+64
		if end+8 > uint64(len(part)) {
			break
		}
		if part.isLive() {
			next = part.controlEnd()
		} else if !d.isLive() {
			part.setWord(end, xxh3.Hash(part[:end]))
		}
		part = part[min(next, uint64(len(part))):]
	}
	return d
}

// requireAgreement holds a filter to what the page says of its file.
func (d documented) requireAgreement(t *testing.T, f *ohbf.Filter) {
	require.Equal(t, "\x89OHBF\r\n\x1a", string(d[:8]))
	require.Equal(t, d, slices.Clone(d).reseal())
	info := f.Info()
	require.Equal(t,
		[]any{info.Kind, info.Len, info.Capacity, info.AskedRate, info.TTL, info.ManualClock, info.Shared, string(info.Metadata), f.Sizes()},
		[]any{d.kind(), d.len(), d.word(64), math.Float64frombits(d.word(72)), time.Duration(d.word(80)), d[53]&2 != 0, d.isLive(),
			string(d[d.metadataAt():][:d.field(48, 4)]), d.sizes()})
	for _, key := range sampleKeys() {
		require.Equal(t, f.ContainsUint64(key), d.has(d.hash(key)), "key %d", key)
	}
}

func TestTheDocumentedFormat2(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		f, d := keep(t, must(ohbf.Load(s.path()))), documented(s.bytes())
		d.requireAgreement(t, f)
		if s.Kind == ohbf.KindGrowing {
			require.Len(t, d.stages(), 2)
			first, second := d.stages()[0], d.stages()[1]
			assert.EqualValues(t, 1024, first.len())
			assert.EqualValues(t, len(first), d.word(104))
			assert.Equal(t, 8*((first.word(32)+7)/8+(second.word(32)+7)/8), d.word(32))
		}
		for step := 0; s.Kind == ohbf.KindExpiring && step < 20; step++ { // until the stamps have come round
			require.NoError(t, f.Advance(f.Info().Clock.Add(7*time.Minute)))
			format3(must(f.MarshalBinary())).requireAgreement(t, f)
		}
	})
}

func TestAHandMadeFileOfFormat2(t *testing.T) {
	want := make(documented, 328)
	copy(want, "\x89OHBF\r\n\x1a\x02\x00\x00\x00\x01\x03\x03\x00")
	for offset, value := range map[uint64]uint64{32: 4 * 23, 40: 3, 48: 2 | 2<<32, 128: 5, 136: 7, 144: 11} {
		want.setWord(offset, value)
	}
	copy(want[192:], "hi")
	copy(want[256:], "\x02\x01\x00\x30\x00\x00\x20\x00\x01")

	f := keep(t, must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithHash(ohbf.External), ohbf.Counting(), ohbf.WithMetadata([]byte("hi")))))
	f.AddMany(ohbf.HashKeys([]uint64{100, 100, 37}))
	assert.Equal(t, must(f.MarshalBinary()), must(must(ohbf.FromBytes(want.reseal(), ohbf.WithHash(ohbf.External))).MarshalBinary()))
}

// The three loaders that take memory take turns, so that each sees damage to every byte.
// The ones that take a path share their code and are slower, so they get a sample.
func requireDamageIsRefused(t *testing.T, data []byte) {
	path := filepath.Join(t.TempDir(), "filter")
	fromStream := func(data []byte, _ ...ohbf.Option) (*ohbf.Filter, error) { return ohbf.Read(bytes.NewReader(data)) }
	inMemory := []func([]byte, ...ohbf.Option) (*ohbf.Filter, error){ohbf.FromBytes, ohbf.View, fromStream}
	refusals := func(damaged []byte, turn int) []error {
		all := []error{errorOf(inMemory[turn%3](damaged))}
		if turn%127 == 0 {
			require.NoError(t, os.WriteFile(path, damaged, 0o600))
			all = append(all, errorOf(ohbf.Load(path)), errorOf(ohbf.Open(path)))
		}
		return all
	}
	step := 1
	if testing.Short() {
		step = 37
	}
	for length := 0; length < len(data); length += step {
		for way, err := range refusals(data[:length], length) {
			require.ErrorIs(t, err, ohbf.ErrCorrupt, "way %d, cut at %d", way, length)
		}
	}
	for bit := 0; bit < 8*len(data); bit += step {
		data[bit/8] ^= 1 << (bit % 8)
		if way := slices.Index(refusals(data, bit), nil); way >= 0 {
			t.Fatalf("way %d accepts a flip of bit %d", way, bit)
		}
		data[bit/8] ^= 1 << (bit % 8)
	}
	for way, load := range loadersAndViews(t, append(data, 0)) {
		if way != "stream" {
			assert.ErrorContains(t, errorOf(load()), "1 bytes follow the filter")
		}
	}
}

func TestDamageToFormat2IsAnError(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) { requireDamageIsRefused(t, s.bytes()) })
}

func TestWellSealedNonsenseInFormat2(t *testing.T) {
	const plain, counting, expiring, growing = 0, 3, 5, 7 // indexes of specimens
	set := func(offset, value uint64) func(documented) { return func(d documented) { d.setWord(offset, value) } }
	setByte := func(offset int, value byte) func(documented) { return func(d documented) { d[offset] = value } }
	huge := func(d documented, bitsInBlock uint64) { d.setWord(24, 1<<32); d.setWord(32, bitsInBlock<<32) }
	for _, c := range []struct {
		specimen int
		edit     func(documented)
		kind     error
		message  string
	}{
		{plain, setByte(52, 5), ohbf.ErrUnsupported, "unknown kind 5"},
		{plain, setByte(53, 4), ohbf.ErrUnsupported, "unknown flags"},
		{plain, setByte(53, 2), ohbf.ErrCorrupt, "manual clock"},
		{plain, setByte(54, 1), ohbf.ErrCorrupt, "padding"},
		{plain, setByte(51, 0xff), ohbf.ErrCorrupt, "the limit is 65536"},
		{plain, setByte(15, 0xff), ohbf.ErrCorrupt, "the limit is 64"},
		{plain, set(72, math.Float64bits(math.NaN())), ohbf.ErrCorrupt, "rate NaN"},
		{plain, set(112, 1), ohbf.ErrCorrupt, "padding"},
		{counting, func(d documented) { huge(d, 2048) }, ohbf.ErrCorrupt, "truncated"}, // a terabyte
		{counting, set(96, 1), ohbf.ErrCorrupt, "padding"},
		{expiring, set(80, 0), ohbf.ErrCorrupt, "ttl"},
		{expiring, set(80, 1<<63), ohbf.ErrCorrupt, "ttl"},
		{expiring, set(88, 1<<63), ohbf.ErrCorrupt, "2262"},
		{expiring, set(96, 1<<63), ohbf.ErrCorrupt, "2262"},
		{growing, setByte(54, 0), ohbf.ErrCorrupt, "0 stages"},
		{growing, setByte(54, 1), ohbf.ErrCorrupt, "the size that the header gives"},
		{growing, setByte(54, 3), ohbf.ErrCorrupt, "truncated"},
		{growing, setByte(54, 33), ohbf.ErrCorrupt, "33 stages"},
		{growing, set(64, 0), ohbf.ErrCorrupt, "capacity"},
		{growing, set(104, math.MaxUint64), ohbf.ErrCorrupt, ""},
		{growing, func(d documented) { d.stages()[1].setWord(16, 1) }, ohbf.ErrCorrupt, "stage 1 does not belong"},
		{growing, func(d documented) { huge(d.stages()[1], 512) }, ohbf.ErrCorrupt, "the size that the header gives"},
		{growing, func(d documented) { huge(d.stages()[1], 512); d.setWord(104, 1<<40) }, ohbf.ErrCorrupt, "truncated"},
	} {
		d := documented(specimens()[c.specimen].bytes())
		c.edit(d)
		for way, load := range loadersAndViews(t, d.reseal()) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := errorOf(load())
			runtime.ReadMemStats(&after)
			assert.ErrorIs(t, err, c.kind, way)
			assert.ErrorContains(t, err, c.message, way)
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20), "%s: %s", way, c.message)
		}
	}
}
