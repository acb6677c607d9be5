package ohbf_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// heapInUse counts the heap's pages that hold live objects, so it includes what
// the allocator wastes.
func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse)
}

func TestSmallFiltersAreCheap(t *testing.T) {
	filters := make([]*ohbf.Filter, testkit.OrShort(30_000, 3000))
	for _, c := range keyed {
		for _, mode := range modes {
			before := heapInUse()
			each := func() float64 { return (heapInUse() - before) / float64(len(filters)) }
			for i := range filters {
				filters[i] = must(ohbf.New(1000, 0.01, c.options(mode)...))
				filters[i].TestAndAddUint64(1)
			}
			beyond := each() - float64(filters[0].Bits().Size())
			t.Logf("%v, concurrent %v: %.0f bytes beyond the bits", c, mode != nil, beyond)
			assert.LessOrEqual(t, beyond, 1024.0)

			for _, f := range filters {
				require.NoError(t, f.Close())
			}
			assert.Less(t, each(), 512.0, "a closed filter keeps no bits")
			clear(filters)
			assert.Less(t, each(), 64.0, "the heap can reuse all the rest")
		}
	}
}
