package ohbf_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// windowModel does what a filter with windows should, on a filter of text that it gives one window at a time.
type windowModel struct {
	*ohbf.Filter
	format ohbf.KeyFormat
}

func (m windowModel) windows(parts ...string) (windows []string) {
	for _, part := range parts {
		if m.format.IsDNA() {
			windows = append(windows, testkit.BaseWindows(part, m.format.Window())...)
		} else {
			windows = append(windows, testkit.WordWindows(part, m.format.Window())...)
		}
	}
	return windows
}

func (m windowModel) overlap(parts ...string) (present, total uint64) {
	list := ohbf.StringKeys(m.windows(parts...))
	return uint64(countPresent(m.Filter, list)), uint64(list.Len())
}

func (m windowModel) contains(text string, threshold float64) bool {
	present, total := m.overlap(text)
	return float64(present)/float64(total) >= threshold
}

func (m windowModel) add(parts ...string) { m.AddMany(ohbf.StringKeys(m.windows(parts...))) }

func (m windowModel) requireSameAs(t *testing.T, f *ohbf.Filter) {
	t.Helper()
	require.Equal(t, m.Len(), f.Len())
	want, got := make([]byte, m.Bits().Size()), make([]byte, f.Bits().Size())
	must(m.Bits().ReadAt(want, 0))
	must(f.Bits().ReadAt(got, 0))
	require.True(t, bytes.Equal(want, got), "the bits differ")
}

func withModel(t *testing.T, c config, format ohbf.KeyFormat, capacity uint64, options ...ohbf.Option) (*ohbf.Filter, windowModel) {
	return c.new(t, capacity, 1e-3, append(options, ohbf.WithKeyFormat(format))...), windowModel{c.new(t, capacity, 1e-3, options...), format}
}

// someTexts returns new texts, copies, near copies and empty ones, and one that is longer than any buffer.
func someTexts(r *rand.Rand, format ohbf.KeyFormat, n int) (texts []string) {
	fresh, long := testkit.Prose, 40_000
	if format.IsDNA() {
		fresh, long = testkit.Sequence, 6000
	}
	for i := range n {
		switch text := fresh(r, r.IntN(300)); {
		case i == n/2:
			texts = append(texts, fresh(r, long))
		case i == n-1:
			texts = append(texts, texts[n/2])
		case i%7 == 0:
			texts = append(texts, "")
		case i%3 == 0:
			texts = append(texts, texts[r.IntN(i)]+text[:len(text)/4*r.IntN(3)])
		default:
			texts = append(texts, text)
		}
	}
	return texts
}

func (m windowModel) requireLookups(t *testing.T, f *ohbf.Filter, texts []string) {
	t.Helper()
	list, half := ohbf.StringKeys(texts), must(f.Threshold(0.5))
	present, total := make([]uint64, len(texts)), make([]uint64, len(texts))
	all, most := make([]bool, len(texts)), make([]bool, len(texts))
	f.OverlapMany(list, present, total)
	f.ContainsMany(list, all)
	half.ContainsMany(list, most)
	for i, text := range texts {
		p, n := m.overlap(text)
		singlePresent, singleTotal := f.OverlapString(text)
		require.Equal(t, [4]uint64{p, n, p, n}, [4]uint64{present[i], total[i], singlePresent, singleTotal})
		whole, enough := n > 0 && p == n, n > 0 && 2*p >= n
		require.Equal(t, [5]bool{whole, whole, enough, enough, enough},
			[5]bool{all[i], f.ContainsString(text), most[i], half.ContainsString(text), half.Reached(p, n)})
	}
}

func TestWindowsActAsTheModelsDo(t *testing.T) {
	r := testkit.Random(1)
	formats := []ohbf.KeyFormat{ohbf.Words(13), ohbf.DNA(31), ohbf.Words(2), ohbf.DNA(40), ohbf.Words(64)}
	round := 0
	for _, c := range keyed {
		for _, kind := range [][]ohbf.Option{
			nil, {ohbf.Growing()}, {ohbf.Counting()}, {ohbf.WithTTL(time.Hour), ohbf.ManualClock()}, {ohbf.Concurrent()},
		} {
			if round++; testing.Short() && round%4 != 0 {
				continue
			}
			format := formats[(round+round/5)%len(formats)]
			f, m := withModel(t, c, format, 2000, kind...) // so it grows meanwhile
			texts := someTexts(r, format, 60)
			f.AddMany(ohbf.StringKeys(texts[:15]))
			for _, text := range texts[15:20] {
				f.AddString(text)
			}
			m.add(texts[:20]...)
			m.requireLookups(t, f, texts)

			near, out := must(f.Threshold(0.8)), make([]bool, len(texts))
			near.TestAndAddMany(ohbf.StringKeys(texts[:50]), out)
			for i, text := range texts {
				threshold := 0.8
				if i >= 55 {
					threshold, out[i] = 1, f.TestAndAddString(text)
				} else if i >= 50 {
					out[i] = near.TestAndAddString(text)
				}
				require.Equal(t, m.contains(text, threshold), out[i], "%v %v: text %d", c, format, i)
				if !out[i] {
					m.add(text)
				}
			}
			m.requireSameAs(t, f)
			require.NoError(t, f.Err())
		}
	}
}

func TestARemoveTakesAWholeTextOrNothing(t *testing.T) {
	for _, format := range []ohbf.KeyFormat{ohbf.Words(5), ohbf.DNA(21)} {
		f, m := withModel(t, keyed[3], format, 100_000, ohbf.Counting())
		texts := someTexts(testkit.Random(2), format, 20)
		f.AddMany(ohbf.StringKeys(texts))
		m.add(texts...)
		require.False(t, f.RemoveString(texts[10]+" GATTACAGATTACAGATTACAGATTACA"))
		m.requireSameAs(t, f)

		out := make([]bool, len(texts))
		f.RemoveMany(ohbf.StringKeys(texts), out)
		for i, text := range texts {
			require.Equal(t, len(m.windows(text)) > 0, out[i])
		}
		require.Zero(t, f.Len())
		require.Zero(t, f.FillRatio())
	}
}

func TestManyTextsWithoutWindowsKeepTheirPlaces(t *testing.T) {
	f := keyed[3].new(t, 100, 1e-6, ohbf.WithKeyFormat(ohbf.Words(2)))
	texts := make([]string, 10_000)
	texts[4095], texts[4096], texts[9999] = "a b", "a b c", "A, B"
	out := make([]bool, len(texts))
	f.TestAndAddMany(ohbf.StringKeys(texts), out)
	require.Equal(t, 9999, slices.Index(out, true))
	require.Equal(t, 3, countPresent(f, ohbf.StringKeys(texts)))
	require.EqualValues(t, 3, f.Len())
}

func TestRowsAndStreamsHaveNoWindowAcrossTheirParts(t *testing.T) {
	r := testkit.Random(3)
	for _, format := range []ohbf.KeyFormat{ohbf.Words(4), ohbf.DNA(9), ohbf.DNA(33)} {
		left, right := someTexts(r, format, 12), someTexts(r, format, 12)
		rows := must(ohbf.RowKeys(ohbf.StringKeys(left), ohbf.StringKeys(right)))
		f, m := withModel(t, keyed[3], format, 1000)
		streamed := keep(t, must(f.Clone()))
		adder, asker, counter := streamed.AddStream(), f.OverlapStream(), format.CountStream()
		stream := func(s *ohbf.Stream, parts ...string) [2]uint64 {
			for _, part := range parts {
				for piece := range slices.Chunk([]byte(part), 1+r.IntN(100)) {
					must(s.Write(piece))
				}
				s.Break()
			}
			present, total := s.End()
			return [2]uint64{present, total}
		}
		f.AddMany(must(ohbf.RowKeys(ohbf.StringKeys(left[:8]), ohbf.StringKeys(right[:8]))))
		for i := range 8 {
			m.add(left[i], right[i])
			stream(adder, left[i], right[i])
		}
		m.requireSameAs(t, f)
		m.requireSameAs(t, streamed)

		present, total := make([]uint64, 12), make([]uint64, 12)
		f.OverlapMany(rows, present, total)
		for i := range left {
			p, n := m.overlap(left[i], right[i])
			require.Equal(t, [2]uint64{p, n}, [2]uint64{present[i], total[i]})
			require.Equal(t, [2]uint64{p, n}, stream(asker, left[i], right[i]))
			require.Equal(t, [2]uint64{0, n}, stream(counter, left[i], right[i]))
			rowPresent, rowTotal := f.Overlap(ohbf.AppendRow(nil, []byte(left[i]), []byte(right[i])))
			require.Equal(t, [2]uint64{p, n}, [2]uint64{rowPresent, rowTotal})
		}
	}
}

func TestAnIntegerIsOneWindow(t *testing.T) {
	f := keyed[3].new(t, 100, 1e-6, ohbf.WithKeyFormat(ohbf.DNA(3)))
	f.AddString("ACGTT")
	require.True(t, f.ContainsUint64(6))
	present, total := make([]uint64, 3), make([]uint64, 3)
	f.OverlapMany(ohbf.Uint64Keys([]uint64{6, 2, 1}), present, total)
	require.Equal(t, [][]uint64{{1, 0, 1}, {1, 1, 1}}, [][]uint64{present, total})

	rows := must(ohbf.RowKeys(ohbf.StringKeys([]string{"CGT", "ACG", "CCC"}), ohbf.Uint64Keys([]uint64{1, 2, 6}), ohbf.StringKeys([]string{"", "AAC", "GGGG"})))
	f.OverlapMany(rows, present, total)
	require.Equal(t, [][]uint64{{2, 2, 1}, {2, 3, 4}}, [][]uint64{present, total})
	out := make([]bool, 3)
	f.TestAndAddMany(rows, out)
	require.Equal(t, []bool{true, false, false}, out)
	require.Equal(t, 3, countPresent(f, rows))
}

func TestThresholdsThatMeanNothingAreRefused(t *testing.T) {
	f := keyed[0].new(t, 100, 0.07, ohbf.WithKeyFormat(ohbf.Words(1)))
	for threshold, cause := range map[float64]string{0: "above 0", -1: "above 0", 1.01: "at most 1", math.NaN(): "NaN", 0.34: "at least 0.35,"} {
		_, err := f.Threshold(threshold)
		require.ErrorIs(t, err, ohbf.ErrInvalidArgument)
		require.ErrorContains(t, err, cause)
	}
	require.True(t, must(f.Threshold(0.35)).Reached(7, 20))
	require.False(t, must(keyed[0].new(t, 100, 0.3).Threshold(1)).Reached(0, 0))
}

func TestPositionsAreThoseOfATextsOnlyWindow(t *testing.T) {
	for format, text := range map[ohbf.KeyFormat]string{ohbf.Words(3): "Hi, You", ohbf.DNA(3): "NACGN", ohbf.DNA(40): strings.Repeat("TG", 20)} {
		f, m := withModel(t, keyed[0], format, 1000)
		require.Equal(t, m.Positions([]byte(m.windows(text)[0])), f.Positions([]byte(text)))
		require.Panics(t, func() { f.Positions([]byte(text + "\n" + text)) })
		require.Panics(t, func() { f.Positions(nil) })
	}
}

func TestAWindowTooLongToHoldIsAnOrdinaryKey(t *testing.T) {
	word := strings.Repeat("Xy", 20_000)
	texts := []string{"a b c " + word + " d " + word + "s e f g h", word, "a b c d", word + "."}
	for i, c := range keyed[testkit.OrShort(0, 2):] {
		for _, options := range [][]ohbf.Option{nil, {ohbf.WithSeed(uint64(i) + 1), ohbf.Growing()}} {
			f, m := withModel(t, c, ohbf.Words(3), 1000, options...)
			out := make([]bool, len(texts))
			f.TestAndAddMany(ohbf.StringKeys(texts), out)
			require.Equal(t, []bool{false, false, false, true}, out)
			m.add(texts[:3]...)
			m.requireSameAs(t, f)
			m.requireLookups(t, f, []string{"a b c d", word + " d " + word + "s e x"})
			require.Equal(t, m.Positions([]byte(strings.ToLower(word))), f.Positions([]byte(word)))
		}
	}
}

func TestThreadsChangeNoOverlap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	r := testkit.Random(4)
	for format, fresh := range map[ohbf.KeyFormat]func(*rand.Rand, int) string{ohbf.Words(3): testkit.Prose, ohbf.DNA(15): testkit.Sequence} {
		texts := make([]string, 1500)
		for i := range texts {
			texts[i] = fresh(r, r.IntN(800))
		}
		texts[700] = strings.Join(texts[:1000], "N")
		results := func(threads int) (*ohbf.Filter, []uint64, []bool) {
			f := keyed[3].new(t, 100_000, 1e-3, ohbf.WithKeyFormat(format), ohbf.WithThreads(threads))
			counts, out := make([]uint64, 2*len(texts)+2), make([]bool, 2*len(texts))
			f.AddMany(ohbf.StringKeys(texts[:700]))
			f.OverlapMany(ohbf.StringKeys(texts), counts[2:], counts[2+len(texts):])
			counts[0], counts[1] = f.OverlapString(texts[700])
			f.ContainsMany(ohbf.StringKeys(texts), out)
			must(f.Threshold(0.9)).TestAndAddMany(ohbf.StringKeys(texts), out[len(texts):])
			return f, counts, out
		}
		f, counts, out := results(1)
		shared, sharedCounts, sharedOut := results(3)
		require.Equal(t, counts, sharedCounts)
		require.Equal(t, out, sharedOut)
		windowModel{Filter: f}.requireSameAs(t, shared)
	}
}
