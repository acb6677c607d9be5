package ohbf_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// fillAtWorst leaves a filter as full as its kind's contract allows, after a history
// that exercises the kind.
func fillAtWorst(t *testing.T, f *ohbf.Filter, capacity int, next func(int) ohbf.Keys, clock *time.Duration) {
	add := func(n int) {
		for ; n > 0; n -= keysAtOnce {
			f.AddMany(next(min(n, keysAtOnce)))
		}
	}
	switch f.Kind() {
	case ohbf.KindCounting:
		add(capacity)
		extra := next(min(capacity, keysAtOnce))
		f.AddMany(extra)
		f.RemoveMany(extra, make([]bool, extra.Len()))
	case ohbf.KindExpiring: // steady traffic for three ttls, ending with nine live slices
		for slice := range 24 {
			*clock += time.Hour / 8
			require.NoError(t, f.Advance(at(*clock)))
			add(capacity*(slice+1)/8 - capacity*slice/8)
		}
	case ohbf.KindGrowing: // to the brink of a new stage
		add(max(capacity, 1024) * 63)
	}
}

// measureKind is measure for the other kinds.
func measureKind(t *testing.T, k kind, c config, capacity int, rate, falsePositives float64) (mean, deviation float64) {
	f, next := must(ohbf.New(uint64(capacity), rate, c.options(k.options...)...)), keyKinds["sequential"]()
	defer f.Close()
	sets := max(1, min(int(falsePositives), 20_000/capacity))
	if k.Kind == ohbf.KindGrowing {
		sets = min(sets, 3)
	}
	probes := int(falsePositives/rate)/sets + 1
	var clock time.Duration
	var sum, squares float64
	for range sets {
		f.Clear()
		fillAtWorst(t, f, capacity, next, &clock)
		var found float64
		for left := probes; left > 0; left -= keysAtOnce {
			found += float64(countPresent(f, next(min(left, keysAtOnce))))
		}
		sum, squares = sum+found, squares+found*found
	}
	expected := rate * float64(probes) * float64(sets)
	mean, deviation = sum/expected, math.Sqrt(max(sum, squares-sum*sum/float64(sets)))/expected
	assert.LessOrEqual(t, mean-3.5*deviation, 1.1, "%v %v, capacity %d, rate %v", k.Kind, c, capacity, rate)
	return mean, deviation
}

func TestRateOfEveryKind(t *testing.T) {
	for _, k := range kinds[1:] {
		for _, c := range []config{keyed[1], keyed[3]} {
			for _, capacity := range []int{30, 4000} {
				mean, _ := measureKind(t, k, c, capacity, 0.01, testkit.OrShort(2000.0, 200))
				assert.Greater(t, mean, map[int]float64{4000: 0.4}[capacity], "the filter is full")
			}
		}
	}
}

func TestSweepOfKinds(t *testing.T) {
	if *sweep == "" {
		t.Skip("takes a minute; run `make sweep`")
	}
	for _, k := range kinds[1:] {
		for _, c := range []config{keyed[1], keyed[3]} {
			t.Run(fmt.Sprint(k.Kind, "/", c), func(t *testing.T) {
				t.Parallel()
				var worst, itsDeviation float64
				for _, capacity := range []int{10, 1000, 100_000} {
					for _, rate := range []float64{1e-1, 1e-2, 1e-3, 1e-4} {
						if mean, deviation := measureKind(t, k, c, capacity, rate, min(10_000, 2e7*rate)); mean > worst {
							worst, itsDeviation = mean, deviation
						}
					}
				}
				t.Logf("at worst %.3f times the rate, with a standard error of %.3f", worst, itsDeviation)
			})
		}
	}
}

// This prints the table in docs/choosing.md.
func TestSweepOfGrowth(t *testing.T) {
	if *sweep == "" {
		t.Skip("takes some seconds; run `make sweep`")
	}
	for limit, growth := range map[float64]ohbf.Option{0.015: nil, 0.01: ohbf.Growing(), 1: ohbf.Fixed()} {
		f, added := keyed[3].new(t, 10_000, 0.01, growth), 0
		for _, keys := range []int{5000, 10_000, 11_000, 20_000, 100_000, 1_000_000, 5_000_000} {
			f.AddMany(integersFrom(uint64(added), keys-added))
			added = keys
			rate := measuredRate(f, 1_000_000)
			assert.LessOrEqual(t, rate, limit)
			t.Logf("%v growth, %d keys: %.3f%%, %.2f bits a key, %d stages", f.Growth(), keys, 100*rate, float64(f.BitCount())/float64(keys), f.Stages())
		}
	}
}
