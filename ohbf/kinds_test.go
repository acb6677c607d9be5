package ohbf_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

type create = func(capacity uint64, rate float64, more ...ohbf.Option) *ohbf.Filter

func integersFrom(start uint64, n int) ohbf.Keys { return ohbf.Uint64Keys(sequence(start, n)) }

func reloaded(t *testing.T, f *ohbf.Filter) *ohbf.Filter {
	return keep(t, must(ohbf.FromBytes(must(f.MarshalBinary()))))
}

func at(elapsed time.Duration) time.Time { return time.Unix(0, 0).Add(elapsed) }

func TestASaturatedKeyCostsNoOtherKey(t *testing.T) {
	for _, c := range keyed {
		f := c.new(t, 1000, 0.01, ohbf.Counting())
		f.AddMany(integersFrom(0, 1000))
		for range 300 {
			f.AddString("often")
		}
		for range 300 {
			require.True(t, f.RemoveString("often"))
		}
		assert.Equal(t, 1000, countPresent(f, integersFrom(0, 1000)))
		assert.EqualValues(t, 1000, f.Len())
	}
}

func TestFlattenGivesTheFilterOfTheKeysThatRemain(t *testing.T) {
	for _, c := range keyed {
		counting, want := c.new(t, 3001, 0.01, ohbf.Counting(), ohbf.WithSeed(3)), c.new(t, 3001, 0.01, ohbf.WithSeed(3))
		counting.AddMany(integersFrom(0, 3000))
		counting.RemoveMany(integersFrom(0, 1000), make([]bool, 1000))
		want.AddMany(integersFrom(1000, 2000))
		assert.Equal(t, must(want.MarshalBinary()), must(must(counting.Flatten()).MarshalBinary()))
		assert.Equal(t, want.Positions(nil), counting.Positions(nil))
		assert.Equal(t, want.Block(nil), counting.Block(nil))
		assert.Equal(t, []float64{want.FillRatio(), want.ApproxCount()}, []float64{counting.FillRatio(), counting.ApproxCount()})
		assert.InEpsilon(t, want.CurrentFPRate(), counting.CurrentFPRate(), 1e-9)

		expiring, live := c.new(t, 2400, 0.01, ohbf.WithTTL(time.Hour), ohbf.ManualClock()), c.new(t, 2700, 0.01)
		for start := range uint64(3) {
			require.NoError(t, expiring.Advance(at(time.Duration(start)*40*time.Minute)))
			expiring.AddMany(integersFrom(1000*start, 1000))
		}
		live.AddMany(integersFrom(1000, 2000))
		flat := must(expiring.Flatten())
		assert.True(t, flat.Equal(live))
		assert.InEpsilon(t, 2000, flat.Len(), 0.05)
	}
}

func TestOneKeyDoesNotGrowAFilter(t *testing.T) {
	f := must(ohbf.New(75, 0.01, ohbf.Growing()))
	for range 3000 {
		f.AddString("again")
	}
	assert.Equal(t, 1, f.Info().Stages)
	assert.EqualValues(t, 3000, f.Len())
}

func TestGrowingHoldsItsRateThroughSaves(t *testing.T) {
	blocked, total := ohbf.WithLayout(ohbf.Blocked), testkit.OrShort(10_000_000, 100_000)
	f, unsaved := must(ohbf.New(1, 0.01, blocked, ohbf.Growing())), must(ohbf.New(1, 0.01, blocked, ohbf.Growing()))
	for added := 0; added < total; {
		n := min(1000+added, total-added)
		keys := integersFrom(uint64(added), n)
		f.AddMany(keys)
		unsaved.AddMany(keys)
		f, added = reloaded(t, f), added+n
		require.Less(t, countPresent(f, integersFrom(1<<40, 100_000)), 1000, "at %d keys", added)
	}
	assert.True(t, f.Equal(unsaved))
	assert.Equal(t, total, countPresent(f, integersFrom(0, total)))
	assert.InEpsilon(t, total, f.ApproxCount(), 0.02)
	assert.InEpsilon(t, f.ExpectedFPRate(), f.CurrentFPRate(), 0.1)
	assert.EqualValues(t, must(ohbf.Plan(f.Capacity(), f.Rate(), ohbf.WithLayout(f.Layout()), ohbf.Growing())).Bytes, f.Bits().Size(), "the bits are the first stage's")
	assert.NoError(t, f.Err())
}

func TestAnAddRenewsAKeyAndATestAndAddDoesNot(t *testing.T) {
	const ttl = time.Hour
	f := must(ohbf.New(100, 1e-6, ohbf.WithTTL(ttl), ohbf.ManualClock()))
	f.AddMany(ohbf.StringKeys([]string{"added", "tested"}))
	require.NoError(t, f.Advance(at(ttl-1)))
	f = reloaded(t, f)
	f.AddString("added")
	assert.True(t, f.TestAndAddString("tested"))
	f = reloaded(t, f)
	require.NoError(t, f.Advance(at(ttl*9/8)))
	assert.False(t, f.ContainsString("tested"))
	require.NoError(t, f.Advance(at(2*ttl-1)))
	assert.True(t, f.ContainsString("added"))
	require.NoError(t, f.Advance(at(2*ttl+ttl/8)))
	require.NoError(t, f.Advance(time.Time{}), "an earlier time changes nothing")
	assert.False(t, f.ContainsString("added"))
	assert.True(t, at(2*ttl+ttl/8).Equal(f.Info().Clock))
}

func TestABurstHoldsTheRateAndThenIsGone(t *testing.T) {
	const n = 20_000
	for _, c := range []config{keyed[1], keyed[3]} {
		f := c.new(t, n, 0.01, ohbf.WithTTL(time.Hour), ohbf.ManualClock())
		f.AddMany(integersFrom(0, n))
		assert.Less(t, countPresent(f, integersFrom(n, 100_000)), 1000)
		saved := must(f.MarshalBinary())
		for slice := range time.Duration(40) { // stamps come round after 15
			require.NoError(t, f.Advance(at(slice*time.Hour/8)))
			require.Equal(t, map[bool]int{true: n}[slice <= 8], countPresent(f, integersFrom(0, n)), "slice %d", slice)
		}
		now := must(f.MarshalBinary())
		start := format3(saved).headerSize()
		assert.Equal(t, saved[start:len(saved)-8], now[start:len(now)-8], "lookups write nothing")
		assert.Zero(t, f.FillRatio())
	}
}

func TestAWallClockExpiresASavedFilter(t *testing.T) {
	f := must(ohbf.New(100, 1e-6, ohbf.WithTTL(time.Millisecond)))
	f.AddString("brief")
	data := must(f.MarshalBinary())
	time.Sleep(2 * time.Millisecond)
	assert.False(t, must(ohbf.FromBytes(data)).ContainsString("brief"))

	f = must(ohbf.New(100, 1e-6, ohbf.WithTTL(time.Hour)))
	assert.False(t, f.TestAndAddString("lasting"))
	assert.True(t, reloaded(t, f).ContainsString("lasting"))
}

// One writer renews the keys in every step while the clock runs round the stamps. No
// lookup, save or copy may ever miss one.
func TestRenewedKeysAreNeverMissedBesideAMovingClock(t *testing.T) {
	for _, mode := range modes {
		f, keys := keyed[3].new(t, 2000, 0.01, ohbf.WithTTL(time.Hour), ohbf.ManualClock(), mode), sequence(0, 200)
		f.AddMany(ohbf.Uint64Keys(keys))
		var step atomic.Int64
		const steps = 400
		together(func(worker int) {
			for i := range time.Duration(steps) {
				if worker == 0 {
					step.Add(1)
					assert.NoError(t, f.Advance(at(i*25*time.Minute)))
					f.AddMany(ohbf.Uint64Keys(keys))
					runtime.Gosched()
					continue
				}
				before, found := step.Load(), 0
				if worker == 1 {
					found = countPresent(f, ohbf.Uint64Keys(keys))
				} else if worker == 2 {
					found = countPresent(must(f.Flatten()), ohbf.Uint64Keys(keys))
				} else if copied := must(f.Clone()); step.Load()-before < 2 { // or its clock may be a ttl behind its cells
					found = countPresent(copied, ohbf.Uint64Keys(keys))
				} else {
					continue
				}
				assert.Equal(t, len(keys), found, "worker %d", worker)
			}
		})
	}
}

func TestEveryKindReportsARacingKeyAsNewOnce(t *testing.T) {
	eachKind(t, func(t *testing.T, k ohbf.Kind, create create) {
		keys := sequence(0, 4000)
		f := create(map[bool]uint64{true: 1, false: 40_000}[k == ohbf.KindGrowing], 1e-5, ohbf.Concurrent())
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
		assert.Equal(t, len(keys), countPresent(f, ohbf.Uint64Keys(keys)))
	})
}

func TestRacingRemovesUndoOneAddOnce(t *testing.T) {
	f, keys := keyed[3].new(t, 40_000, 1e-6, ohbf.Counting(), ohbf.Concurrent()), sequence(0, 4000)
	f.AddMany(ohbf.Uint64Keys(keys))
	var removed atomic.Int64
	together(func(int) {
		for _, key := range keys {
			if f.RemoveUint64(key) {
				removed.Add(1)
			}
		}
	})
	assert.EqualValues(t, len(keys), removed.Load())
	assert.Zero(t, f.FillRatio()+float64(f.Len()))
}

func TestEveryKindTakesThreads(t *testing.T) {
	const n = 66_000
	words := withRepeats(testkit.Random(1), 2*n, testkit.Random(2).Uint64)
	eachKind(t, func(t *testing.T, _ ohbf.Kind, create create) {
		checkThreads(t, ohbf.Uint64Keys(words[:n]), ohbf.Uint64Keys(words[n:]), 2, func(more ...ohbf.Option) *ohbf.Filter {
			return create(n/2, 0.1, more...)
		})
	})
}

func TestNoKindAllocates(t *testing.T) {
	eachKind(t, func(t *testing.T, k ohbf.Kind, create create) {
		for _, mode := range modes {
			f := create(1000, 0.01, mode)
			filters := []*ohbf.Filter{f, f}
			assert.Zero(t, testing.AllocsPerRun(10, func() {
				var words [40]uint64
				var out [40]bool
				var key [20]byte
				keys := ohbf.Uint64Keys(words[:])
				f.TestAndAddMany(keys, out[:])
				f.AddMany(keys)
				f.ContainsMany(keys, out[:])
				f.Add(key[:])
				_, _ = f.Contains(key[:]), f.TestAndAddUint64(1)
				if ohbf.ContainsEach(filters, key[:], out[:]); k == ohbf.KindCounting {
					f.Remove(key[:])
					f.RemoveMany(keys, out[:])
				}
			}))
		}
	})
}

func TestWhatAKindLacksIsNamed(t *testing.T) {
	eachKind(t, func(t *testing.T, k ohbf.Kind, create create) {
		f := create(100, 0.01)
		lacks := func(has bool, err error, wayOut string) {
			if has {
				assert.NoError(t, err)
			} else if assert.ErrorIs(t, err, ohbf.ErrWrongKind) {
				assert.ErrorContains(t, err, k.String())
				assert.ErrorContains(t, err, wayOut)
			}
		}
		lacks(k == ohbf.KindCounting, panicOf(func() { f.Remove(nil) }), "make a counting filter")
		lacks(k == ohbf.KindCounting, panicOf(func() { f.RemoveMany(ohbf.Keys{}, nil) }), "make a counting filter")
		lacks(k == ohbf.KindExpiring, f.Advance(time.Now()), "manual clock")
		assert.NoError(t, errorOf(f.Flatten()))
		lacks(k == ohbf.KindPlain || k == ohbf.KindGrowing, f.Union(f), "flatten")
		assert.ErrorIs(t, f.Sync(), ohbf.ErrWrongKind)
		assert.Equal(t, k == ohbf.KindPlain, f.Equal(must(ohbf.New(100, 0.01, ohbf.WithLayout(f.Layout())))))
	})
}

func panicOf(call func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	call()
	return nil
}

func TestBadKinds(t *testing.T) {
	for message, err := range map[string]error{
		"both fixed and strict":      errorOf(ohbf.New(10, 0.1, ohbf.Fixed(), ohbf.Growing())),
		"both concurrent and for a":  errorOf(ohbf.New(10, 0.1, ohbf.Concurrent(), ohbf.SingleWriter())),
		"both expiring and counting": errorOf(ohbf.New(10, 0.1, ohbf.WithTTL(time.Hour), ohbf.Counting())),
		"ttl is 0s":                  errorOf(ohbf.New(10, 0.1, ohbf.WithTTL(0))),
		"ttl is -1h":                 errorOf(ohbf.New(10, 0.1, ohbf.WithTTL(-time.Hour))),
		"for an expiring filter":     errorOf(ohbf.New(10, 0.1, ohbf.ManualClock())),
		"not sizes":                  errorOf(ohbf.FromSizes([]uint64{5}, ohbf.Growing())),
		"the limit is 2^44":          errorOf(ohbf.New(math.MaxUint64, 0.1, ohbf.WithTTL(time.Hour))),
		"the limit is 65536":         errorOf(ohbf.New(10, 0.1, ohbf.WithMetadata(make([]byte, 65537)))),
		"share a filter":             errorOf(ohbf.New(10, 0.1, ohbf.Shared())),
		"the year 2262":              must(ohbf.New(10, 0.1, ohbf.WithTTL(time.Hour), ohbf.ManualClock())).Advance(time.Unix(1<<40, 0)),
	} {
		assert.ErrorIs(t, err, ohbf.ErrInvalidArgument, message)
		assert.ErrorContains(t, err, message)
	}
	data := must(must(ohbf.New(10, 0.1)).MarshalBinary())
	assert.ErrorContains(t, errorOf(ohbf.FromBytes(data, ohbf.Counting())), "kind plain against counting")
}

func TestCapacityRateAndMetadataAreSaved(t *testing.T) {
	eachKind(t, func(t *testing.T, k ohbf.Kind, create create) {
		f, path := create(2000, 0.01), filepath.Join(t.TempDir(), "filter")
		f.AddMany(integersFrom(0, 2000))
		bare := reloaded(t, f)
		_, known := bare.Overfull()
		assert.True(t, known)
		assert.Equal(t, []any{uint64(2000), 0.01, 3}, []any{bare.Capacity(), bare.Rate(), bare.Info().Format})

		metadata := bytes.Repeat([]byte("\x00m"), 32<<10)
		require.NoError(t, f.SetMetadata(metadata))
		require.NoError(t, f.Save(path))
		assert.Equal(t, f.Info(), must(ohbf.Inspect(path)))
		for _, load := range loaders(t, must(os.ReadFile(path))) {
			loaded := keep(t, must(load()))
			assert.Equal(t, []any{k, uint64(2000), 0.01, metadata}, []any{loaded.Kind(), loaded.Capacity(), loaded.Rate(), loaded.Metadata()})
			assert.True(t, loaded.Equal(bare), "equality leaves out metadata")
		}
		assert.Nil(t, must(f.Clone(ohbf.WithMetadata(nil))).Metadata())
		assert.Equal(t, k != ohbf.KindPlain, strings.Contains(f.String(), k.String()))

		overfull, _ := f.Overfull()
		assert.False(t, overfull)
		f.AddMany(integersFrom(0, 4000))
		overfull, _ = f.Overfull()
		assert.False(t, overfull, "it has grown")
		if k != ohbf.KindGrowing {
			fixed := create(2000, 0.01, ohbf.Fixed())
			fixed.AddMany(integersFrom(0, 4000))
			overfull, _ = reloaded(t, fixed).Overfull()
			assert.True(t, overfull)
		}
	})
}
