package ohbf_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

var sweep = flag.String("sweep", "", "run the full sweep of rates, and write it to this CSV file")

const keysAtOnce = 4096

// A keyKind returns a source of distinct keys, up to keysAtOnce a call.
type keyKind func() func(n int) ohbf.Keys

func integers(next func() uint64) func(int) ohbf.Keys {
	buffer := make([]uint64, keysAtOnce)
	return func(n int) ohbf.Keys {
		for i := range n {
			buffer[i] = next()
		}
		return ohbf.Uint64Keys(buffer[:n])
	}
}

func counting(arrange func(uint64) uint64) keyKind {
	return func() func(int) ohbf.Keys {
		var count uint64
		return integers(func() uint64 { count++; return arrange(count) })
	}
}

func urls() func(int) ohbf.Keys {
	const template = "https://www.example.com/catalogue/items/view?id=........"
	data, count := []byte(strings.Repeat(template, keysAtOnce)), uint64(0)
	return func(n int) ohbf.Keys {
		for i := range n {
			count++ // as eight letters from a to p: one for each four bits
			id := (count | count<<16) & 0x0000ffff0000ffff
			id = (id | id<<8) & 0x00ff00ff00ff00ff
			id = (id|id<<4)&0x0f0f0f0f0f0f0f0f + 0x6161616161616161
			binary.BigEndian.PutUint64(data[(i+1)*len(template)-8:], id)
		}
		return must(ohbf.FixedKeys(data[:n*len(template)], len(template)))
	}
}

var keyKinds = map[string]keyKind{
	"random":     func() func(int) ohbf.Keys { return integers(testkit.Random(1).Uint64) },
	"sequential": counting(func(n uint64) uint64 { return n }),
	"swapped":    counting(bits.ReverseBytes64),
	"url":        urls,
}

// measure returns the mean rate over key sets, as a multiple of the rate asked
// for, and its standard error. It probes until it expects so many false positives.
func measure(t *testing.T, c config, kind keyKind, capacity int, rate, falsePositives float64) (mean, deviation float64) {
	f, next, out := must(ohbf.New(uint64(capacity), rate, c.options()...)), kind(), make([]bool, keysAtOnce)
	defer f.Close()
	sets := max(1, min(int(falsePositives), 200_000/capacity))
	probes := int(falsePositives/rate)/sets + 1
	var sum, squares float64
	for range sets {
		f.Clear()
		for left := capacity; left > 0; left -= keysAtOnce {
			f.AddMany(next(min(left, keysAtOnce)))
		}
		var found float64
		for left := probes; left > 0; left -= keysAtOnce {
			keys := next(min(left, keysAtOnce))
			f.ContainsMany(keys, out)
			for _, present := range out[:keys.Len()] {
				if present {
					found++
				}
			}
		}
		sum, squares = sum+found, squares+found*found
	}
	expected := rate * float64(probes) * float64(sets)
	variance := max(sum, squares-sum*sum/float64(sets)) // at least a Poisson count's
	mean, deviation = sum/expected, math.Sqrt(variance)/expected
	assert.LessOrEqual(t, mean-3.5*deviation, 1.1, "%v, capacity %d, rate %v", c, capacity, rate)
	return mean, deviation
}

func TestRateOnEveryKindOfKey(t *testing.T) {
	for name, kind := range keyKinds {
		for _, c := range testkit.OrShort(keyed, []config{keyed[0], keyed[3]}) {
			for _, rate := range testkit.OrShort([]float64{0.1, 0.01}, []float64{0.1}) {
				mean, _ := measure(t, c, kind, 20_000, rate, 4000)
				assert.InDelta(t, 1, mean, 0.08, "%v on %s keys", c, name)
			}
		}
	}
}

func TestRateAtLowRates(t *testing.T) {
	for _, c := range []config{keyed[1], keyed[3]} {
		for _, capacity := range []int{1, 26, 100_000} {
			measure(t, c, keyKinds["sequential"], capacity, 1e-4, testkit.OrShort(500.0, 20))
			measure(t, c, keyKinds["sequential"], capacity, 1e-6, testkit.OrShort(20, 0.5))
		}
	}
}

func TestRateOfEverySmallCapacity(t *testing.T) {
	for _, c := range []config{keyed[0], keyed[3]} {
		for capacity := 1; capacity <= 500; capacity += testkit.OrShort(1, 23) {
			measure(t, c, keyKinds["sequential"], capacity, 0.01, 60)
			for _, rate := range []float64{0.5, 0.01, 1e-6} {
				require.LessOrEqual(t, must(ohbf.Plan(uint64(capacity), rate, c.options()...)).Rate, 1.05*rate)
			}
		}
		measure(t, c, keyKinds["random"], 3, 0.99, 1000)
	}
	measure(t, keyed[0], keyKinds["random"], 1, 1e-7, testkit.OrShort(0.1, 0.01))
}

func TestSweep(t *testing.T) {
	if *sweep == "" {
		t.Skip("takes minutes; run `make sweep`")
	}
	filters, kinds := []config{keyed[0], keyed[1], keyed[3]}, []string{"random", "sequential", "url"}
	rows := make([]string, len(filters)*len(kinds))
	t.Run("all", func(t *testing.T) {
		for i := range rows {
			c, name := filters[i/len(kinds)], kinds[i%len(kinds)]
			t.Run(fmt.Sprint(c, "/", name), func(t *testing.T) {
				t.Parallel()
				for capacity := 1; capacity <= 1e7; capacity *= 10 {
					for _, rate := range []float64{1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6} {
						mean, deviation := measure(t, c, keyKinds[name], capacity, rate, min(10_000, 2e8*rate))
						rows[i] += fmt.Sprintf("%v,%s,%d,%g,%.4f,%.4f\n", c, name, capacity, rate, mean, deviation)
					}
				}
			})
		}
	})
	table := "filter,keys,capacity,rate,ratio,error\n" + strings.Join(rows, "")
	require.NoError(t, os.WriteFile(*sweep, []byte(table), 0o644))
}
