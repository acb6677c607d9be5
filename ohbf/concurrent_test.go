package ohbf_test

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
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

// watch calls look over and over, on all workers but one, while that one writes.
func watch(write, look func()) {
	var done atomic.Bool
	together(func(worker int) {
		if worker == 0 {
			defer done.Store(true)
			write()
			return
		}
		for more := true; more; runtime.Gosched() {
			more = !done.Load()
			look()
		}
	})
}

// This and the next test say most under the race detector.
func TestReadersBesideTheWriterOfAPlainFilter(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		const n = 100
		f, other := c.new(t, 10*n, 0.01), c.new(t, 10*n, 0.01)
		early := ohbf.Uint64Keys(sequence(0, n))
		f.AddMany(early)
		other.AddMany(ohbf.Uint64Keys(sequence(n, n)))
		watch(func() {
			for _, key := range sequence(2*n, n) {
				f.AddUint64(key)
				f.TestAndAddUint64(key + n)
			}
			f.AddMany(ohbf.Uint64Keys(sequence(4*n, n)))
			f.TestAndAddMany(ohbf.Uint64Keys(sequence(5*n, n)), make([]bool, n))
			assert.NoError(t, f.Union(other))
			assert.NoError(t, f.Intersect(must(f.Clone())))
		}, func() {
			assert.True(t, f.ContainsUint64(0))
			assert.GreaterOrEqual(t, f.Len(), uint64(n))
			assert.Positive(t, f.FillRatio()*f.CurrentFPRate())
			assert.False(t, f.Equal(other))
			for _, view := range []*ohbf.Filter{f, must(f.Clone()), must(ohbf.FromBytes(must(f.MarshalBinary())))} {
				assert.Equal(t, n, countPresent(view, early))
			}
		})
		assert.Equal(t, 6*n, countPresent(f, ohbf.Uint64Keys(sequence(0, 6*n))))
	})
}

func TestReadersBesideAClear(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		const n = 100
		f := c.new(t, n, 1e-6)
		keys, never := ohbf.Uint64Keys(sequence(0, n)), ohbf.Uint64Keys(sequence(n, n))
		watch(func() {
			for range 10 {
				f.AddMany(keys)
				f.Clear()
			}
		}, func() {
			assert.Zero(t, countPresent(f, never))
			assert.False(t, f.ContainsUint64(n))
			assert.Contains(t, []uint64{0, n}, f.Len())
		})
	})
}

func TestLenNeverDipsBesideUnions(t *testing.T) {
	// A small filter and a large one spread their len over different numbers of counters.
	for capacity, rounds := range map[uint64]int{10: testkit.OrShort(100_000, 5000), 250_000: testkit.OrShort(1000, 20)} {
		f, other := keyed[3].new(t, capacity, 0.01, ohbf.Concurrent()), keyed[3].new(t, capacity, 0.01)
		other.AddUint64(0)
		var added, highest atomic.Uint64
		watch(func() {
			for range rounds {
				assert.NoError(t, f.Union(other))
			}
		}, func() {
			f.AddUint64(added.Add(1))
			for range 100 {
				earlier := highest.Load()
				if now := f.Len(); now < earlier {
					t.Errorf("the len fell from %d to %d", earlier, now)
				} else {
					highest.CompareAndSwap(earlier, now)
				}
			}
		})
		assert.Equal(t, added.Load()+uint64(rounds), f.Len())
	}
}
