package ohbf_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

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
