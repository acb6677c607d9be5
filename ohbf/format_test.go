package ohbf_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/ohbf"
)

// loaders are all the ways to load the same bytes.
func loaders(t *testing.T, data []byte, options ...ohbf.Option) map[string]func() (*ohbf.Filter, error) {
	path := filepath.Join(t.TempDir(), "filter")
	require.NoError(t, os.WriteFile(path, data, 0o444))
	return map[string]func() (*ohbf.Filter, error){
		"bytes":  func() (*ohbf.Filter, error) { return ohbf.FromBytes(data, options...) },
		"stream": func() (*ohbf.Filter, error) { return ohbf.Read(bytes.NewReader(data), options...) },
		"load":   func() (*ohbf.Filter, error) { return ohbf.Load(path, options...) },
		"open":   func() (*ohbf.Filter, error) { return ohbf.Open(path, options...) },
	}
}

// requireRoundTrip saves a filter, and requires that loading gives the same one.
func requireRoundTrip(t *testing.T, f *ohbf.Filter) {
	data := must(f.MarshalBinary())
	require.EqualValues(t, len(data), f.SavedSize())
	again := keep(t, must(ohbf.FromBytes(data, ohbf.WithHash(f.Hash()))))
	require.True(t, again.Equal(f))
	require.Equal(t, f.Info(), again.Info())
	require.Equal(t, data, must(again.MarshalBinary()))
}

// frozen makes what testdata/v1 holds for a config, and returns its keys.
func frozen(t *testing.T, c config) (*ohbf.Filter, ohbf.Keys) {
	keys, seed := ohbf.StringKeys(numbered("key-", 200)), uint64(0x0123456789abcdef)
	if c.hash == ohbf.External {
		var hashes []uint64
		for _, key := range numbered("key-", 400) {
			hashes = append(hashes, xxh3.HashString(key))
		}
		keys, seed = must(ohbf.WideHashKeys(hashes, 2)), 0
	}
	f := c.new(t, 200, 0.001, ohbf.WithSeed(seed))
	f.AddMany(keys)
	return f, keys
}

// The files in testdata/v1 stand for users' files. They are never rewritten.
func TestVectorsFrozenFiles(t *testing.T) {
	each(t, slices.Concat(keyed, external), func(t *testing.T, c config) {
		want, keys := frozen(t, c)
		data := must(os.ReadFile("testdata/v1/" + c.String() + ".ohbf"))
		for way, load := range loadersAndViews(t, data, ohbf.WithHash(c.hash)) {
			f, err := load()
			require.NoError(t, err, way)
			assert.True(t, f.Equal(want))
			assert.EqualValues(t, 200, f.Len())
			assert.Equal(t, 200, countPresent(f, keys))
			assert.Equal(t, []any{ohbf.GrowthFixed, uint64(0)}, []any{f.Growth(), f.Capacity()})
			requireRoundTrip(t, f)
		}
	})
}

// handMade returns a file of format 1 with the sizes 5, 7 and 11, and one word of bits. It follows
// docs/format.md, and none of the package's own code.
func handMade(layout ohbf.Layout, hash ohbf.Hash, length, bits uint64) []byte {
	data := append([]byte("\x89OHBF\r\n\x1a"), 1, 0, 0, 0, byte(layout), byte(hash), 3, 0)
	fields := []uint64{0, 0, 23, length, 0, 0, 5, 7, 11, 0, 0, 0, 0, 0, bits}
	if layout == ohbf.Blocked {
		fields[1], fields[2] = 1, 512
	}
	for _, field := range fields {
		data = binary.LittleEndian.AppendUint64(data, field)
	}
	return reseal(append(data, make([]byte, 64)...))
}

func TestTheDocumentedFormat1(t *testing.T) {
	want := must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithHash(ohbf.External), ohbf.Concurrent()))
	want.AddMany(ohbf.HashKeys([]uint64{100, 37}))
	data := handMade(ohbf.Partitioned, ohbf.External, 2, 1<<0|1<<2|1<<(5+2)|1<<(12+1)|1<<(12+4))
	assert.Equal(t, must(want.MarshalBinary()), must(must(ohbf.FromBytes(data, ohbf.WithHash(ohbf.External))).MarshalBinary()))
}

func saved(t *testing.T, c config) []byte {
	f := c.new(t, 40, 0.01)
	f.AddMany(ohbf.Uint64Keys(sequence(0, 40)))
	return must(f.MarshalBinary())
}

func TestDamageIsAnError(t *testing.T) {
	for _, c := range []config{keyed[0], keyed[3]} {
		requireDamageIsRefused(t, saved(t, c))
		requireDamageIsRefused(t, must(os.ReadFile("testdata/v1/"+c.String()+".ohbf")))
	}
	assert.ErrorContains(t, errorOf(ohbf.FromBytes([]byte("alice\nbob\n"))), "not an ohbf file")
}

// reseal makes both checksums right, for a file of format 1 with a 128-byte header.
func reseal(data []byte) []byte {
	clear(data[56:64])
	binary.LittleEndian.PutUint64(data[56:], xxh3.Hash(data[:128]))
	binary.LittleEndian.PutUint64(data[len(data)-8:], xxh3.Hash(data[:len(data)-8]))
	return data
}

func TestWellSealedNonsenseInFormat1(t *testing.T) {
	type edits map[int]uint64 // XORed into the word at an offset
	partitioned, blocked := handMade(ohbf.Partitioned, ohbf.BLAKE2b, 0, 0), handMade(ohbf.Blocked, ohbf.XXH3, 0, 0)
	for _, c := range []struct {
		data    []byte
		edits   edits
		kind    error
		message string
	}{
		{partitioned, edits{8: 5}, ohbf.ErrUnsupported, "format version 4 is newer"},
		{partitioned, edits{8: 1}, ohbf.ErrCorrupt, "version"},
		{partitioned, edits{12: 8}, ohbf.ErrUnsupported, "unknown layout 9"},
		{partitioned, edits{13: 8}, ohbf.ErrUnsupported, "unknown hash 9"},
		{partitioned, edits{72: 7 ^ 10, 32: 23 ^ 26}, ohbf.ErrNotCoprime, "5 and 10"},
		{partitioned, edits{64: 5}, ohbf.ErrCorrupt, "size 0"},
		{partitioned, edits{32: 1}, ohbf.ErrCorrupt, "bit count"},
		{partitioned, edits{40: 1 << 63}, ohbf.ErrCorrupt, "len is"},
		{partitioned, edits{48: 1}, ohbf.ErrCorrupt, "padding"},
		{partitioned, edits{64: 5 ^ 1<<43, 32: 23 ^ (1<<43 + 18)}, ohbf.ErrCorrupt, "truncated"}, // a terabyte
		{partitioned, edits{128: 1 << 23}, ohbf.ErrCorrupt, "outside the partitions"},
		{blocked, edits{128: 1 << 23}, ohbf.ErrCorrupt, "outside the partitions"},
		{blocked, edits{184: 1 << 63}, ohbf.ErrCorrupt, "outside the partitions"},
	} {
		data := slices.Clone(c.data)
		for offset, change := range c.edits {
			binary.LittleEndian.PutUint64(data[offset:], binary.LittleEndian.Uint64(data[offset:])^change)
		}
		for way, load := range loaders(t, reseal(data)) {
			err := errorOf(load())
			assert.ErrorIs(t, err, c.kind, way)
			assert.ErrorContains(t, err, c.message, way)
		}
	}
}

func TestLoadOptions(t *testing.T) {
	hashed, _ := frozen(t, external[0])
	for _, load := range loaders(t, must(hashed.MarshalBinary())) {
		assert.ErrorIs(t, errorOf(load()), ohbf.ErrExternalHash)
	}
	assert.NoError(t, hashed.UnmarshalBinary(must(hashed.MarshalBinary())))

	data := saved(t, keyed[0])
	for _, option := range []ohbf.Option{ohbf.WithHash(ohbf.External), ohbf.WithSeed(1), ohbf.WithLayout(ohbf.Blocked), ohbf.WithBlocks(1)} {
		assert.ErrorIs(t, errorOf(ohbf.FromBytes(data, option)), ohbf.ErrMismatch)
	}
	data[len(data)-1] ^= 1
	for _, load := range loaders(t, data, ohbf.SkipChecksum(), ohbf.Concurrent()) {
		f := must(load())
		assert.True(t, f.IsConcurrent())
		assert.False(t, f.TestAndAddString("new"))
		assert.EqualValues(t, 41, f.Len())
	}
}

// exercise uses a filter that came from a fuzzer, and requires that it keeps new keys.
func exercise(t *testing.T, f *ohbf.Filter) {
	require.GreaterOrEqual(t, f.ApproxCount(), 0.0)
	require.LessOrEqual(t, f.CurrentFPRate(), 1.0)
	require.Equal(t, f.Kind(), f.Info().Kind)
	must(io.Copy(io.Discard, f.Bits()))
	if f.Growth() != ohbf.GrowthFixed && f.Capacity() > 1<<16 { // its next stage could fill the machine
		return
	}
	keys := ohbf.Uint64Keys(sequence(1<<40, 20))
	f.AddMany(keys)
	f.TestAndAddUint64(7)
	if f.Kind() != ohbf.KindExpiring || f.Info().ManualClock {
		require.Equal(t, 20, countPresent(f, keys))
		require.True(t, f.ContainsUint64(7))
	}
}

// fuzzLoaders requires that all the loaders agree on any data, and that what they accept works.
func fuzzLoaders(f *testing.F, reseal func([]byte)) {
	f.Fuzz(func(t *testing.T, data []byte, seal bool) {
		if data = slices.Clone(data); seal {
			reseal(data)
		}
		if unverified, err := ohbf.View(data, ohbf.SkipChecksum()); err == nil {
			countPresent(keep(t, unverified), ohbf.Uint64Keys(sequence(0, 20)))
		}
		stream := bytes.NewReader(data)
		streamed, streamErr := ohbf.Read(stream)
		view, viewErr := ohbf.View(append([]byte{0}, data...)[1:])
		filter, err := ohbf.FromBytes(data)
		require.Equal(t, err == nil, streamErr == nil && stream.Len() == 0)
		require.Equal(t, err == nil, viewErr == nil)
		if err != nil {
			return
		}
		want := must(keep(t, filter).MarshalBinary())
		for _, each := range []*ohbf.Filter{streamed, view, must(ohbf.FromBytes(want))} {
			require.Equal(t, want, must(keep(t, each).MarshalBinary()))
		}
		exercise(t, filter)
	})
}

func FuzzLoad(f *testing.F) {
	for _, s := range exhibits() {
		f.Add([]byte(s.bytes()), true)
	}
	for _, s := range specimens() { // in a small file, more of the changes fall in the header
		f.Add(must(s.new(f, 1, 0.5, append(slices.Clone(s.kind.options), ohbf.WithMetadata([]byte("m")))...).MarshalBinary()), true)
	}
	f.Add(must(keyed[3].new(f, 1, 1e-9).MarshalBinary()), true)
	fuzzLoaders(f, func(data []byte) { format3(data).reseal() })
}

func FuzzOldFormats(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/v[12]/*.ohbf")) {
		f.Add(must(os.ReadFile(path)), true)
	}
	f.Add(handMade(ohbf.Blocked, ohbf.XXH3, 0, 0), true)
	fuzzLoaders(f, func(data []byte) { documented(data).reseal() })
}
