package ohbf_test

import (
	"io"
	"path/filepath"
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

func TestSixteenGoroutinesLoseNoKeyOfADefaultFilter(t *testing.T) {
	n := testkit.OrShort(1_000_000, 16_000)
	f := keep(t, must(ohbf.New(uint64(n), 0.01, ohbf.WithLayout(ohbf.Blocked))))
	var group sync.WaitGroup
	for keys := range slices.Chunk(sequence(0, n), n/16) {
		group.Go(func() {
			for _, key := range keys {
				f.AddUint64(key)
			}
		})
	}
	group.Wait()
	assert.Equal(t, n, countPresent(f, integersFrom(0, n)))
	assert.EqualValues(t, n, f.Len())
}

// eachWayToWrite runs test on a small filter of each kind, whose writers take turns, work at the
// same time, or share a file. Each worker has its own handle, which matters only for a file.
func eachWayToWrite(t *testing.T, test func(t *testing.T, handles [workers]*ohbf.Filter)) {
	eachKind(t, func(t *testing.T, _ ohbf.Kind, create create) {
		for _, way := range []string{"turns", "concurrent", "shared"} {
			if way == "shared" && !canShare {
				continue
			}
			f := create(500, 0.01, map[string]ohbf.Option{"concurrent": ohbf.Concurrent()}[way])
			handles, path := [workers]*ohbf.Filter{f, f, f, f}, filepath.Join(t.TempDir(), "live")
			for i := 0; way == "shared" && i < workers; i++ {
				handles[i] = keep(t, must(f.Share(path)))
			}
			t.Run(way, func(t *testing.T) { test(t, handles) })
		}
	})
}

// Every worker offers every key, and between times looks up those that have been acknowledged.
func TestWritersOfAGrowingFilterLoseNoKeyAndFindEachNewOnce(t *testing.T) {
	keys := sequence(0, testkit.OrShort(6000, 2000))
	eachWayToWrite(t, func(t *testing.T, handles [workers]*ohbf.Filter) {
		news := make([]atomic.Int32, len(keys))
		var acknowledged atomic.Uint64
		together(func(worker int) {
			f, seen := handles[worker], [20]bool{}
			for run := range slices.Chunk(keys, len(seen)) {
				if worker%2 == 0 {
					f.TestAndAddMany(ohbf.Uint64Keys(run), seen[:])
				}
				for i, key := range run {
					if worker%2 == 0 && !seen[i] || worker%2 == 1 && !f.TestAndAddUint64(key) {
						news[key].Add(1)
					}
				}
				acknowledged.Store(run[0])
				runtime.Gosched()
				done := acknowledged.Load()
				assert.True(t, f.ContainsUint64(done/2) && countPresent(f, integersFrom(done, len(seen))) == len(seen))
			}
		})
		var total int32
		for key := range news {
			require.LessOrEqual(t, news[key].Load(), int32(1), "key %d", key)
			total += news[key].Load()
		}
		assert.Greater(t, int(total), len(keys)*97/100) // the rest were false positives
		for _, f := range handles {
			assert.Equal(t, len(keys), countPresent(f, ohbf.Uint64Keys(keys)))
			assert.Greater(t, f.Stages(), 1)
			assert.NoError(t, f.Err())
		}
	})
}

// Each worker has its own keys. Where it can, it removes every other one as it goes.
func TestAddsAndRemovesBesideGrowthLoseNoKey(t *testing.T) {
	n := testkit.OrShort(3000, 500)
	eachWayToWrite(t, func(t *testing.T, handles [workers]*ohbf.Filter) {
		together(func(worker int) {
			f := handles[worker]
			for run := range slices.Chunk(sequence(uint64(worker*n), n), 10) {
				f.AddMany(ohbf.Uint64Keys(run[:5]))
				for _, key := range run[5:] {
					f.AddUint64(key)
					if f.Kind() == ohbf.KindCounting {
						f.AddUint64(^key)
						runtime.Gosched()
						assert.True(t, f.RemoveUint64(^key))
					}
				}
			}
		})
		f := handles[0]
		assert.Equal(t, workers*n, countPresent(f, integersFrom(0, workers*n)))
		assert.EqualValues(t, workers*n, f.Len())
		assert.Less(t, f.CurrentFPRate(), 0.02)
	})
}

func TestCopiesBesideGrowthHaveEveryEarlierKey(t *testing.T) {
	eachWayToWrite(t, func(t *testing.T, handles [workers]*ohbf.Filter) {
		var added atomic.Int64
		watch(func() {
			for ; added.Load() < testkit.OrShort[int64](3000, 1200); runtime.Gosched() {
				handles[0].AddMany(integersFrom(uint64(added.Load()), 300))
				added.Add(300)
			}
		}, func() {
			f, n := handles[1], int(added.Load())
			for _, copied := range []*ohbf.Filter{must(f.Clone()), must(f.Flatten()), must(ohbf.FromBytes(must(f.MarshalBinary())))} {
				assert.Equal(t, n/10, countPresent(copied, integersFrom(uint64(n-n/10), n/10)))
			}
		})
	})
}

// Close leaves zeros where the arrays were, so a call that went on regardless would miss keys.
func TestCloseBesideAnyCall(t *testing.T) {
	const n, capacity = 200, 300_000 // so large a filter is mapped
	keys, dir := integersFrom(0, n), t.TempDir()
	original := keyed[3].new(t, capacity, 0.01)
	original.AddMany(keys)
	require.NoError(t, original.Save(dir+"/saved"))
	makers := []func() (*ohbf.Filter, error){
		func() (*ohbf.Filter, error) { return original.Clone() },
		func() (*ohbf.Filter, error) { return original.Clone(ohbf.Concurrent()) },
		func() (*ohbf.Filter, error) { return ohbf.Open(dir + "/saved") },
		func() (*ohbf.Filter, error) {
			grown := must(ohbf.New(10, 0.01, ohbf.Counting()))
			grown.AddMany(keys)
			return grown, nil
		},
	}
	if canShare {
		makers = append(makers, func() (*ohbf.Filter, error) { return original.Share(dir + "/live") })
	}
	hasAll := func(f *ohbf.Filter) bool { return countPresent(f, keys) == n }
	merges := func(f *ohbf.Filter, merge func(a, b *ohbf.Filter) error) bool {
		other := must(original.Clone())
		defer other.Close()
		return f.Kind() != ohbf.KindPlain || merge(other, f) == nil && hasAll(other)
	}
	calls := map[string]func(f *ohbf.Filter) bool{
		"lookup":       func(f *ohbf.Filter) bool { return f.ContainsUint64(7) },
		"add":          func(f *ohbf.Filter) bool { f.AddUint64(7); return true },
		"test-and-add": func(f *ohbf.Filter) bool { return f.TestAndAddUint64(7) },
		"batch lookup": hasAll,
		"batch add": func(f *ohbf.Filter) bool {
			seen := make([]bool, n)
			f.TestAndAddMany(keys, seen)
			return !slices.Contains(seen, false)
		},
		"measure":   func(f *ohbf.Filter) bool { return f.Len() >= n && f.ApproxCount() > 0.9*n },
		"bits":      func(f *ohbf.Filter) bool { return slices.Max(must(io.ReadAll(f.Bits()))) > 0 },
		"save":      func(f *ohbf.Filter) bool { return hasAll(must(ohbf.FromBytes(must(f.MarshalBinary())))) },
		"clone":     func(f *ohbf.Filter) bool { return hasAll(must(f.Clone())) },
		"intersect": func(f *ohbf.Filter) bool { return merges(f, (*ohbf.Filter).Intersect) },
		"union from": func(f *ohbf.Filter) bool {
			return merges(f, func(a, b *ohbf.Filter) error { a.Clear(); return a.Union(b) })
		},
		"union into": func(f *ohbf.Filter) bool { return f.Kind() != ohbf.KindPlain || f.Union(f) == nil },
	}
	for name, call := range calls {
		for _, make := range slices.Repeat(makers, testkit.OrShort(4, 1)) {
			f := must(make())
			var started sync.WaitGroup
			started.Add(workers - 1)
			together(func(worker int) {
				if worker == 0 {
					started.Wait()
					assert.NoError(t, f.Close())
					return
				}
				assert.PanicsWithError(t, "ohbf: invalid argument: the filter is closed, or was never made", func() {
					for started.Done(); assert.True(t, call(f), name); {
						runtime.Gosched()
					}
				}, name)
			})
		}
	}
	if canShare {
		assert.True(t, hasAll(keep(t, must(ohbf.Load(dir+"/live")))), "closing leaves the file as it is")
	}
}
