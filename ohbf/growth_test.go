package ohbf_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// A grower is a plain, counting or expiring filter in one layout, with default or strict growth.
type grower struct {
	kind
	config
	strict bool
}

func eachGrower(t *testing.T, test func(t *testing.T, g grower)) {
	for _, k := range kinds[:3] {
		growers := []grower{{k, keyed[3], false}, {k, keyed[1], true}, {k, keyed[0], false}, {k, keyed[3], true}}
		if raceDetector { // one goroutine has no race to find, so one will do
			growers = growers[:1]
		}
		for _, g := range growers[:min(len(growers), testkit.OrShort(4, 2))] {
			t.Run(fmt.Sprint(k.Kind, "/", g.config, map[bool]string{true: "/strict"}[g.strict]), func(t *testing.T) { test(t, g) })
		}
	}
}

func (g grower) new(t *testing.T, capacity uint64, rate float64, more ...ohbf.Option) *ohbf.Filter {
	if g.strict {
		more = append(slices.Clip(more), ohbf.Growing())
	}
	return g.config.new(t, capacity, rate, slices.Concat(g.kind.options, more)...)
}

// limit returns the rate that a filter promises to stay under.
func (g grower) limit(rate float64) float64 {
	if g.strict {
		return rate
	}
	return 1.5 * rate
}

// measuredRate looks up n keys that no test adds.
func measuredRate(f *ohbf.Filter, n int) float64 {
	return float64(countPresent(f, integersFrom(1<<50, n))) / float64(n)
}

// An exactSet knows which keys a filter must have. Its keys are the integers from 0 up.
type exactSet struct {
	adds    []int           // less removes
	addedAt []time.Duration // the last time
	now     time.Duration
}

func (s *exactSet) add(keys []uint64) {
	for _, key := range keys {
		if key == uint64(len(s.adds)) {
			s.adds, s.addedAt = append(s.adds, 0), append(s.addedAt, 0)
		}
		s.adds[key]++
		s.addedAt[key] = s.now
	}
}

func (s *exactSet) present() (keys []uint64) {
	for key, adds := range s.adds {
		if adds > 0 && s.now-s.addedAt[key] <= time.Hour {
			keys = append(keys, uint64(key))
		}
	}
	return keys
}

func TestFiveHundredTimesTheCapacity(t *testing.T) {
	const capacity, rate = 600, 0.02
	eachGrower(t, func(t *testing.T, g grower) {
		f, r, set := g.new(t, capacity, rate), testkit.Random(1), exactSet{}
		for present := []uint64(nil); len(present) < testkit.OrShort(500, 10)*capacity; {
			keys := sequence(uint64(len(set.adds)), capacity+len(present)/2)
			for range len(present) / 20 {
				keys = append(keys, present[r.IntN(len(present))])
			}
			f.AddMany(ohbf.Uint64Keys(keys[100:]))
			for _, key := range keys[:100] {
				f.AddUint64(key)
			}
			switch set.add(keys); g.Kind {
			case ohbf.KindCounting:
				gone := slices.DeleteFunc(present, func(uint64) bool { return r.IntN(8) > 0 })
				found := make([]bool, len(gone))
				f.RemoveMany(ohbf.Uint64Keys(gone), found)
				require.False(t, slices.Contains(found, false))
				for _, key := range gone {
					set.adds[key]--
				}
			case ohbf.KindExpiring:
				set.now += 11 * time.Minute
				require.NoError(t, f.Advance(at(set.now)))
			}
			f, present = reloaded(t, f), set.present()
			require.Equal(t, len(present), countPresent(f, ohbf.Uint64Keys(present)))
			require.Less(t, f.CurrentFPRate(), g.limit(rate), "with %d keys", len(present))
		}
		assert.Less(t, measuredRate(f, testkit.OrShort(40_000, 10_000)), g.limit(rate))
		assert.NoError(t, f.Err())
		assert.Equal(t, map[bool]ohbf.Kind{true: ohbf.KindGrowing, false: g.Kind}[g.strict && g.Kind == ohbf.KindPlain], f.Kind())
	})
}

// Every remove must find the stage that its add went to, or some count is left over.
func TestRemovingEveryKeyEmptiesEveryStage(t *testing.T) {
	for _, c := range []config{keyed[1], keyed[3]} {
		f, r := c.new(t, 500, 0.1, ohbf.Counting()), testkit.Random(1)
		var held []uint64
		remove := func() {
			i := r.IntN(len(held))
			require.True(t, f.RemoveUint64(held[i]))
			held[i], held = held[len(held)-1], held[:len(held)-1]
		}
		for range testkit.OrShort(60_000, 10_000) {
			if len(held) > 0 && r.IntN(5) < 2 {
				remove()
			} else {
				held = append(held, r.Uint64N(1_000_000))
				f.AddUint64(held[len(held)-1])
			}
		}
		assert.Greater(t, f.Stages(), 2)
		for len(held) > 0 {
			remove()
		}
		assert.Zero(t, f.Len())
		assert.Less(t, f.FillRatio(), 0.001) // but for the counts that reached 15
	}
}

func TestTenTimesTheCapacityIsNotReportedAsSeen(t *testing.T) {
	n := testkit.OrShort(1_000_000, 50_000)
	for _, options := range [][]ohbf.Option{nil, {ohbf.WithLayout(ohbf.Blocked), ohbf.WithTTL(24 * time.Hour)}} {
		f, seen := keep(t, must(ohbf.New(uint64(n/10), 0.01, options...))), make([]bool, n)
		f.TestAndAddMany(integersFrom(0, n), seen)
		assert.Less(t, len(slices.DeleteFunc(seen, func(seen bool) bool { return !seen })), n*15/1000)
		overfull, known := f.Overfull()
		assert.True(t, known && !overfull)
	}
}

func TestTheExpectedRateNeverMisleads(t *testing.T) {
	for _, k := range kinds[:3] {
		for _, growth := range []ohbf.Option{nil, ohbf.Growing(), ohbf.Fixed()} {
			f := keyed[3].new(t, 1000, 0.05, append(slices.Clone(k.options), growth)...)
			f.AddMany(integersFrom(0, 10_000))
			measured := measuredRate(f, 10_000)
			assert.InEpsilon(t, measured, f.ExpectedFPRate(), 0.2, "%v, %v", k.Kind, f.Growth())
			assert.Greater(t, f.Info().Rate, 0.8*measured, "%v, %v", k.Kind, f.Growth())
		}
	}
}

func TestASteadyStreamSettlesAndABurstIsGivenBack(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		if g.Kind != ohbf.KindExpiring {
			return
		}
		f, slices, added := g.new(t, 1000, 0.01), time.Duration(0), 0
		stream := func(ttls, keysInTTL int) (sizes []uint64) {
			for range 8 * ttls {
				slices++
				require.NoError(t, f.Advance(at(slices*time.Hour/8)))
				f.TestAndAddMany(integersFrom(uint64(added), keysInTTL/8), make([]bool, keysInTTL/8))
				added += keysInTTL / 8
				require.Less(t, f.CurrentFPRate(), g.limit(0.01))
				sizes = append(sizes, f.BitCount())
			}
			return sizes
		}
		stream(3, 5000)
		steady, stages := f.BitCount(), f.Stages()
		for _, size := range stream(testkit.OrShort(12, 4), 5000) {
			require.Equal(t, steady, size)
		}
		stream(1, 40_000)
		assert.Greater(t, f.Stages(), stages+1)
		stream(5, 5000)
		assert.Equal(t, steady, f.BitCount())
		stream(5, 500)
		assert.Equal(t, 1, f.Stages())
		stream(1, 5000)
		assert.Greater(t, f.Stages(), 1, "the stages are used again")
	})
}

func TestDuplicatesNeverMakeAFilterGrow(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		for _, distinct := range []int{1, 1000, 2000, 5000} {
			f, keys := g.new(t, 2000, 0.01), sequence(0, distinct)
			f.AddMany(ohbf.Uint64Keys(keys))
			size := f.BitCount()
			require.Equal(t, distinct > 2000, f.Stages() > 1)
			again := ohbf.Uint64Keys(slices.Repeat(keys, 5000/distinct))
			f.AddMany(again)
			f.TestAndAddMany(again, make([]bool, again.Len()))
			for _, key := range keys {
				f.AddUint64(key)
			}
			require.Equal(t, size, f.BitCount(), "%d keys", distinct)
		}
	})
}

func TestAFilterGrowsOnlyPastItsCapacityAndItsRate(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		if g.strict {
			return
		}
		for _, capacity := range []uint64{1, 10, 100, 1000} {
			for _, repeats := range []int{1, 3} {
				f, fixed := g.new(t, capacity, 0.01), g.new(t, capacity, 0.01, ohbf.Fixed())
				for i := 0; ; i++ {
					if f.AddUint64(uint64(i / repeats)); f.Stages() > 1 {
						break
					}
					fixed.AddUint64(uint64(i / repeats))
					require.True(t, i%100 > 0 || f.Equal(fixed), "until it grows, it has a fixed filter's bits")
				}
				assert.Greater(t, f.Len(), capacity)
				assert.Greater(t, fixed.CurrentFPRate(), 0.0125)
				assert.True(t, capacity < 1000 || fixed.CurrentFPRate() < 0.013, "it grows soon after")
			}
		}
	})
}

func TestGrowthDependsOnlyOnTheSequenceOfKeys(t *testing.T) {
	r := testkit.Random(1)
	few, many := withRepeats(r, testkit.OrShort(9000, 4000), r.Uint64), withRepeats(r, 70_000, r.Uint64)
	eachGrower(t, func(t *testing.T, g grower) {
		if g.Kind == ohbf.KindExpiring {
			return
		}
		for _, tests := range []bool{false, true} {
			// feed returns the saved filter and the answers, for batches of the given sizes.
			feed := func(f *ohbf.Filter, keys []uint64, size func() int, reloads bool) []any {
				out := make([]bool, len(keys))
				for done, n := 0, 0; done < len(keys); done += n {
					switch n = min(size(), len(keys)-done); {
					case n == 1 && tests:
						out[done] = f.TestAndAddUint64(keys[done])
					case n == 1:
						f.AddUint64(keys[done])
					case tests:
						f.TestAndAddMany(ohbf.Uint64Keys(keys[done:done+n]), out[done:])
					default:
						f.AddMany(ohbf.Uint64Keys(keys[done : done+n]))
					}
					if reloads {
						require.NoError(t, f.UnmarshalBinary(must(f.MarshalBinary())))
					}
				}
				require.Greater(t, f.Stages(), 1)
				return []any{must(f.MarshalBinary()), out}
			}
			whole, uneven := func() int { return len(many) }, func() int { return 1 + r.IntN(1<<r.IntN(10)) }
			want := feed(g.new(t, 1000, 0.01), few, func() int { return 1 }, false)
			for i, option := range []ohbf.Option{nil, ohbf.Concurrent(), ohbf.SingleWriter()} {
				assert.True(t, assert.ObjectsAreEqual(want, feed(g.new(t, 1000, 0.01, option), few, whole, false)), "one batch, option %d", i)
				assert.True(t, assert.ObjectsAreEqual(want, feed(g.new(t, 1000, 0.01, option), few, uneven, i != 2)), "uneven batches, option %d", i)
			}
			if canShare {
				shared := keep(t, must(g.new(t, 1000, 0.01).Share(t.TempDir()+"/live")))
				assert.True(t, assert.ObjectsAreEqual(want, feed(shared, few, uneven, false)), "shared")
			}
			if !testing.Short() {
				want = feed(g.new(t, 40_000, 0.05), many, whole, false)
				assert.True(t, assert.ObjectsAreEqual(want, feed(g.new(t, 40_000, 0.05, ohbf.WithThreads(2)), many, whole, false)), "threads")
			}
		}
	})
}

func TestAFixedFilterKeepsItsMemory(t *testing.T) {
	for _, f := range []*ohbf.Filter{
		must(ohbf.New(100, 0.01, ohbf.Fixed())),
		must(ohbf.FromSizes([]uint64{499, 503})),
		must(must(ohbf.New(100, 0.01)).Clone(ohbf.Fixed())),
		must(ohbf.FromBytes(must(must(ohbf.New(100, 0.01)).MarshalBinary()), ohbf.Fixed())),
		must(ohbf.Load("testdata/v1/blocked-xxh3.ohbf")),
	} {
		size := f.BitCount()
		f = reloaded(t, f)
		f.AddMany(integersFrom(0, 5000))
		assert.Equal(t, []any{ohbf.GrowthFixed, size, 5000}, []any{f.Growth(), f.BitCount(), countPresent(f, integersFrom(0, 5000))})
		assert.NoError(t, f.Err())
	}
	assert.ErrorIs(t, errorOf(holding(t, keyed[3], 0, 20_000).Clone(ohbf.Fixed())), ohbf.ErrMismatch, "it has grown")
}

func TestClearGoesBackToANewFilter(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		f, fresh := g.new(t, 1000, 0.01), g.new(t, 1000, 0.01)
		if g.Kind == ohbf.KindExpiring {
			require.NoError(t, f.Advance(at(1000*time.Hour)))
		}
		f.AddMany(integersFrom(0, 5000))
		f.Clear()
		assert.Equal(t, must(fresh.MarshalBinary()), must(f.MarshalBinary()))
		f.AddMany(integersFrom(5000, 5000))
		fresh.AddMany(integersFrom(5000, 5000))
		assert.Equal(t, must(fresh.MarshalBinary()), must(f.MarshalBinary()))
	})
}

func TestAUnionThatWouldSpoilTheRateNamesTheCapacityNeeded(t *testing.T) {
	for _, c := range []config{keyed[0], keyed[3]} {
		for _, n := range []int{10_000, 30_000} {
			a, b := holding(t, c, 0, n), holding(t, c, uint64(n), n)
			ours, theirs := must(a.MarshalBinary()), must(b.MarshalBinary())
			err := a.Union(b)
			require.ErrorIs(t, err, ohbf.ErrMismatch)
			needed := regexp.MustCompile(`a capacity of about (\d+), not 10000`).FindStringSubmatch(err.Error())
			require.NotNil(t, needed, err)
			assert.InEpsilon(t, 2*n, must(strconv.Atoi(needed[1])), 0.05)
			assert.Equal(t, [][]byte{ours, theirs}, [][]byte{must(a.MarshalBinary()), must(b.MarshalBinary())})
		}
		fixed := holding(t, c, 0, 10_000, ohbf.Fixed())
		require.NoError(t, fixed.Union(holding(t, c, 10_000, 10_000)))
		assert.Greater(t, fixed.CurrentFPRate(), 0.1)
		assert.ErrorIs(t, fixed.Union(holding(t, c, 0, 30_000)), ohbf.ErrMismatch, "it cannot take a stage")
	}
}

func TestNoUnionBreaksThePromiseOfItsGrowth(t *testing.T) {
	for limit, growth := range map[float64]ohbf.Option{0.015: nil, 0.01: ohbf.Growing()} {
		f := holding(t, keyed[3], 0, 9000, growth)
		for next := uint64(9000); f.Union(holding(t, keyed[3], next, 100, growth)) == nil; next += 100 {
			require.LessOrEqual(t, f.CurrentFPRate(), limit)
		}
		assert.Greater(t, f.CurrentFPRate(), 0.9*limit, "nor is one refused early")
	}
}

func TestUnionGoesStageByStage(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		if g.Kind != ohbf.KindPlain {
			return
		}
		// Two copies of one filter go their own ways, and one grows further.
		a := g.new(t, 2000, 0.01)
		a.AddMany(integersFrom(0, 2500))
		b := keep(t, must(a.Clone()))
		a.AddMany(integersFrom(2500, 200))
		b.AddMany(integersFrom(2700, 9000))
		require.Greater(t, b.Stages(), a.Stages())
		for _, sides := range [][2]*ohbf.Filter{{a, b}, {b, a}, {g.new(t, 2000, 0.01, ohbf.Concurrent()), b}} {
			union := keep(t, must(sides[0].Clone()))
			require.NoError(t, union.Union(sides[1]))
			assert.Equal(t, b.Stages(), union.Stages())
			assert.Equal(t, sides[0].Len()+sides[1].Len(), union.Len())
			union.AddMany(integersFrom(20_000, 30_000))
			assert.Less(t, union.CurrentFPRate(), g.limit(0.01), "it goes on growing")
			assert.Equal(t, 11_500, countPresent(union, integersFrom(0, 2500))+countPresent(union, integersFrom(2700, 9000)))
			assert.Equal(t, sides[0].Len() > 0, countPresent(union, integersFrom(2500, 200)) == 200)
		}
		for _, err := range []error{a.Intersect(b), errorOf(a.IsSubset(b)), errorOf(g.new(t, 2000, 0.01).IsSuperset(b))} {
			assert.ErrorIs(t, err, ohbf.ErrWrongKind)
			assert.ErrorContains(t, err, "a larger capacity")
		}
	})
}

func TestFlattenKeepsTheStages(t *testing.T) {
	eachGrower(t, func(t *testing.T, g grower) {
		f := g.new(t, 1000, 0.01)
		f.AddMany(integersFrom(0, 6000))
		flat := keep(t, must(f.Flatten()))
		assert.Equal(t, []any{f.Stages(), f.Growth()}, []any{flat.Stages(), flat.Growth()})
		want, got := make([]bool, 20_000), make([]bool, 20_000)
		f.ContainsMany(integersFrom(0, 20_000), want)
		flat.ContainsMany(integersFrom(0, 20_000), got)
		assert.True(t, slices.Equal(want, got))

		flat = reloaded(t, flat)
		flat.AddMany(integersFrom(6000, 20_000))
		assert.Equal(t, 26_000, countPresent(flat, integersFrom(0, 26_000)))
		assert.Less(t, flat.CurrentFPRate(), g.limit(0.01))
	})
}

// A first stage has several blocks a key only at rates too low to measure with lookups. So the
// one that is measured is a later stage, in a filter whose first has been emptied.
func TestSeveralBlocksAKeyMeetTheirRate(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, k := range kinds[:3] {
			for _, rate := range []float64{9e-7, 1e-9, 1e-13} {
				f, keys := keyed[3].new(t, 2000, rate, k.options...), sequence(0, 2000)
				f.AddMany(ohbf.Uint64Keys(keys[:1900]))
				for _, key := range keys[1900:] {
					assert.False(t, f.TestAndAddUint64(key))
				}
				assert.Equal(t, map[float64]uint64{9e-7: 2, 1e-9: 3, 1e-13: 4}[rate], f.Info().BlocksPerKey)
				assert.Equal(t, 2000, countPresent(f, integersFrom(0, 4000)))
				assert.Less(t, f.CurrentFPRate(), 1.5*rate, "%v", k.Kind)
				if rate == 1e-9 && !testing.Short() {
					format3(must(f.MarshalBinary())).requireAgreement(t, f)
				}
			}
		}
	})
	for _, k := range kinds[:testkit.OrShort(3, 1)] {
		f := keyed[3].new(t, 20_000, 0.003, k.options...) // so that stage 1 has two blocks a key, at 9e-5
		for added := 0; f.Stages() < 3; added += 200 {
			f.AddMany(integersFrom(uint64(added), 200))
		}
		d := format3(must(f.MarshalBinary()))
		stages := d.stages()
		require.EqualValues(t, 2, stages[1].arrays)
		clear(d[stages[0].arrayAt:stages[0].arrayEnd])
		later := keep(t, must(ohbf.FromBytes(d.reseal())))
		assert.InEpsilon(t, 9e-5, measuredRate(later, testkit.OrShort(1_500_000, 300_000)), testkit.OrShort(0.3, 0.6), "%v", k.Kind)
	}
}
