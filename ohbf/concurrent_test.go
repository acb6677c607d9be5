package ohbf_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

const workers = 4

// together starts the workers at one moment and waits for them.
func together(work func(worker int)) {
	var ready, done sync.WaitGroup
	ready.Add(workers)
	for worker := range workers {
		done.Go(func() {
			ready.Done()
			ready.Wait()
			work(worker)
		})
	}
	done.Wait()
}

func TestConcurrentAddsLoseNothing(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		const n = 400 // few words, so that writers collide
		alone := c.new(t, workers*n, 0.01)
		alone.AddMany(ohbf.Uint64Keys(sequence(0, workers*n)))
		f := c.new(t, workers*n, 0.01, ohbf.Concurrent())
		for range 10 {
			f.Clear()
			together(func(worker int) {
				keys := sequence(uint64(worker*n), n)
				f.AddMany(ohbf.Uint64Keys(keys[:n/2]))
				for _, key := range keys[n/2:] {
					f.AddUint64(key)
				}
				assert.Equal(t, n, countPresent(f, ohbf.Uint64Keys(keys)))
			})
			require.True(t, f.Equal(alone))
			require.Equal(t, alone.Len(), f.Len())
		}
	})
}

func TestConcurrentTestAndAddFindsEachKeyNewOnce(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		keys := sequence(0, 4000)
		f := c.new(t, 40_000, 1e-6, ohbf.Concurrent()) // so roomy that no key is a false positive
		news := make([]atomic.Int32, len(keys))
		together(func(worker int) {
			var seen [20]bool
			for run := range slices.Chunk(keys, len(seen)) {
				if worker%2 == 0 {
					f.TestAndAddMany(ohbf.Uint64Keys(run), seen[:])
				}
				for i, key := range run {
					if worker%2 == 0 && !seen[i] || worker%2 == 1 && !f.TestAndAddUint64(key) {
						news[key].Add(1)
					}
				}
			}
		})
		for key := range news {
			require.EqualValues(t, 1, news[key].Load(), "key %d", key)
		}
		assert.EqualValues(t, len(keys), f.Len())
	})
}

func TestConcurrentWholeFilterCallsBesideWriters(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		const n = 2000
		f, other := c.new(t, 3*n, 0.01, ohbf.Concurrent()), c.new(t, 3*n, 0.01)
		early, theirs := ohbf.Uint64Keys(sequence(0, n)), ohbf.Uint64Keys(sequence(n, n))
		f.AddMany(early)
		other.AddMany(theirs)
		together(func(worker int) {
			switch worker {
			case 0:
				for _, key := range sequence(2*n, n) {
					f.AddUint64(key)
				}
			case 1:
				assert.NoError(t, f.Union(other))
			case 2:
				for range 5 {
					saved, err := ohbf.FromBytes(must(f.MarshalBinary()))
					assert.NoError(t, err)
					assert.Equal(t, n, countPresent(saved, early))
				}
			case 3:
				assert.Equal(t, n, countPresent(must(f.Clone()), early))
				assert.InDelta(t, 2*n, f.ApproxCount(), 1.2*n)
				assert.Less(t, f.CurrentFPRate(), 0.02)
				assert.False(t, f.Equal(other))
			}
		})
		assert.Equal(t, 3*n, countPresent(f, ohbf.Uint64Keys(sequence(0, 3*n))))
		assert.EqualValues(t, 3*n, f.Len())
	})
}

func TestConcurrentReadersOfAPlainFilter(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		f, keys := c.new(t, 1000, 0.01), numbered("key-", 1000)
		f.AddMany(ohbf.StringKeys(keys))
		together(func(int) {
			assert.Equal(t, len(keys), countPresent(f, ohbf.StringKeys(keys)))
			assert.False(t, slices.ContainsFunc(keys, func(key string) bool { return !f.ContainsString(key) }))
		})
	})
}
