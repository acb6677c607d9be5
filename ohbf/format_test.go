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

	"github.com/ohbf/ohbf/internal/testkit"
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
		for way, load := range loaders(t, data, ohbf.WithHash(c.hash)) {
			f, err := load()
			require.NoError(t, err, way)
			assert.True(t, f.Equal(want))
			assert.EqualValues(t, 200, f.Len())
			assert.Equal(t, 200, countPresent(f, keys))
			assert.Equal(t, data, must(f.MarshalBinary()))
			assert.EqualValues(t, len(data), f.SavedSize())
		}
	})
}

// This follows docs/format.md, and none of the package's own code.
func TestTheDocumentedFormat(t *testing.T) {
	le := binary.LittleEndian
	want := append([]byte("\x89OHBF\r\n\x1a"), 1, 0, 0, 0, 1, 3, 3, 0)
	for _, field := range []uint64{0, 0, 23, 2, 0, 0, 5, 7, 11, 0, 0, 0, 0, 0} {
		want = le.AppendUint64(want, field)
	}
	le.PutUint64(want[56:], xxh3.Hash(want))
	want = le.AppendUint64(want, 1<<0|1<<2|1<<(5+2)|1<<(12+1)|1<<(12+4))
	want = append(want, make([]byte, 56)...)
	want = le.AppendUint64(want, xxh3.Hash(want))

	f := must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithHash(ohbf.External), ohbf.Concurrent()))
	f.AddMany(ohbf.HashKeys([]uint64{100, 37}))
	assert.Equal(t, want, must(f.MarshalBinary()))
}

func saved(t *testing.T, c config) []byte {
	f := c.new(t, 40, 0.01)
	f.AddMany(ohbf.Uint64Keys(sequence(0, 40)))
	return must(f.MarshalBinary())
}

func TestDamageIsAnError(t *testing.T) {
	for _, c := range []config{keyed[0], keyed[3]} {
		data := saved(t, c)
		for length := range len(data) {
			for way, load := range loaders(t, data[:length]) {
				require.ErrorIs(t, errorOf(load()), ohbf.ErrCorrupt, "%s, cut at %d", way, length)
			}
		}
		for bit := range 8 * len(data) {
			flipped := slices.Clone(data)
			flipped[bit/8] ^= 1 << (bit % 8)
			for way, load := range loaders(t, flipped) {
				require.Error(t, errorOf(load()), "%s, bit %d", way, bit)
			}
		}
		for way, load := range loaders(t, append(data, 0)) {
			if way != "stream" {
				assert.ErrorContains(t, errorOf(load()), "1 bytes follow the filter")
			}
		}
	}
	assert.ErrorContains(t, errorOf(ohbf.FromBytes([]byte("alice\nbob\n"))), "not an ohbf file")
}

// reseal makes both checksums right, for a file with a 128-byte header.
func reseal(data []byte) []byte {
	clear(data[56:64])
	binary.LittleEndian.PutUint64(data[56:], xxh3.Hash(data[:128]))
	binary.LittleEndian.PutUint64(data[len(data)-8:], xxh3.Hash(data[:len(data)-8]))
	return data
}

func TestWellSealedNonsense(t *testing.T) {
	type edits map[int]uint64 // XORed into the word at an offset
	partitioned := must(must(ohbf.FromSizes([]uint64{5, 7, 11})).MarshalBinary())
	blocked := must(must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithBlocks(1))).MarshalBinary())
	for _, c := range []struct {
		data    []byte
		edits   edits
		kind    error
		message string
	}{
		{partitioned, edits{8: 2}, ohbf.ErrUnsupported, "format version 3 is newer"},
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

func FuzzLoad(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/v1/*.ohbf")) {
		f.Add(must(os.ReadFile(path)), false)
	}
	f.Add(must(must(ohbf.FromSizes([]uint64{5, 7, 11}, ohbf.WithBlocks(1))).MarshalBinary()), true)
	f.Fuzz(func(t *testing.T, data []byte, seal bool) {
		if data = slices.Clone(data); seal && len(data) >= 136 {
			reseal(data)
		}
		stream := bytes.NewReader(data)
		streamed, streamErr := ohbf.Read(stream)
		filter, err := ohbf.FromBytes(data)
		require.Equal(t, err == nil, streamErr == nil && stream.Len() == 0)
		if err != nil {
			return
		}
		require.True(t, filter.Equal(streamed))
		require.Equal(t, data, must(filter.MarshalBinary()))
		require.GreaterOrEqual(t, filter.ApproxCount(), 0.0)
		keys := ohbf.Uint64Keys(testkit.Words(testkit.Random(1), 20))
		filter.AddMany(keys)
		require.Equal(t, 20, countPresent(filter, keys))
		must(io.Copy(io.Discard, filter.Bits()))
	})
}
