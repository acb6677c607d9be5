package ohbf_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// keep closes f when the test ends.
func keep(t testing.TB, f *ohbf.Filter) *ohbf.Filter {
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	return f
}

func numbered(prefix string, n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = prefix + strconv.Itoa(i)
	}
	return keys
}

func countPresent(f *ohbf.Filter, keys ohbf.Keys) (present int) {
	out := make([]bool, keys.Len())
	f.ContainsMany(keys, out)
	for _, found := range out {
		if found {
			present++
		}
	}
	return present
}

// bitIndexes turns positions within partitions into indexes into the array.
func bitIndexes(f *ohbf.Filter, block uint64, positions []uint64) (indexes []uint64) {
	start := 512 * block
	for i, size := range f.Sizes() {
		indexes = append(indexes, start+positions[i])
		start += size
	}
	return indexes
}

func bitIsSet(f *ohbf.Filter, index uint64) bool {
	var b [1]byte
	must(f.Bits().ReadAt(b[:], int64(index/8)))
	return b[0]>>(index%8)&1 == 1
}

// A config is a layout and a hash.
type config struct {
	layout ohbf.Layout
	hash   ohbf.Hash
}

func (c config) String() string { return c.layout.String() + "-" + c.hash.String() }

func (c config) options(more ...ohbf.Option) []ohbf.Option {
	return append([]ohbf.Option{ohbf.WithLayout(c.layout), ohbf.WithHash(c.hash)}, more...)
}

func (c config) new(t testing.TB, capacity uint64, rate float64, more ...ohbf.Option) *ohbf.Filter {
	return keep(t, must(ohbf.New(capacity, rate, c.options(more...)...)))
}

var (
	keyed = []config{
		{ohbf.Partitioned, ohbf.BLAKE2b}, {ohbf.Partitioned, ohbf.XXH3},
		{ohbf.Blocked, ohbf.BLAKE2b}, {ohbf.Blocked, ohbf.XXH3},
	}
	external = []config{{ohbf.Partitioned, ohbf.External}, {ohbf.Blocked, ohbf.External}}
)

// each runs test for each config, under each kernel.
func each(t *testing.T, configs []config, test func(*testing.T, config)) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, c := range configs {
			t.Run(c.String(), func(t *testing.T) { test(t, c) })
		}
	})
}

// modes are the options for a plain and a concurrent filter.
var modes = []ohbf.Option{nil, ohbf.Concurrent()}

func sequence(start uint64, n int) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = start + uint64(i)
	}
	return keys
}
