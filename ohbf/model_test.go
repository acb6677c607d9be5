package ohbf_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// A model is a kind of filter by its definition. It borrows only the positions of keys,
// from plain filters, and says exactly what each call answers, false positives included.
type model interface {
	contains(key uint64) bool
	add(key uint64)
	testAndAdd(key uint64) bool
	len() uint64
	clear()
}

func positionsOf(f *ohbf.Filter, key uint64) []uint64 {
	bytes := integerBytes(key)
	return bitIndexes(f, f.Block(bytes), f.Positions(bytes))
}

type countingModel struct {
	plain  *ohbf.Filter
	counts map[uint64]int
	adds   int
}

func (m *countingModel) contains(key uint64) bool {
	return !slices.ContainsFunc(positionsOf(m.plain, key), func(i uint64) bool { return m.counts[i] == 0 })
}

func (m *countingModel) change(key uint64, by int) {
	for _, i := range positionsOf(m.plain, key) {
		if m.counts[i] < 15 {
			m.counts[i] += by
		}
	}
	m.adds += by
}

func (m *countingModel) add(key uint64) { m.change(key, 1) }
func (m *countingModel) len() uint64    { return uint64(max(0, m.adds)) }
func (m *countingModel) clear()         { m.counts, m.adds = map[uint64]int{}, 0 }

func (m *countingModel) testAndAdd(key uint64) bool {
	defer m.add(key)
	return m.contains(key)
}

func (m *countingModel) remove(key uint64) (present bool) {
	if present = m.contains(key); present {
		m.change(key, -1)
	}
	return present
}

// expiringModel keeps whole slices, which never come round again, and so needs no sweep.
type expiringModel struct {
	plain    *ohbf.Filter
	written  map[uint64]int64
	ttl, now time.Duration
	adds     uint64
}

func (m *expiringModel) slice() int64 { return int64(8 * m.now / m.ttl) }
func (m *expiringModel) len() uint64  { return m.adds }
func (m *expiringModel) clear()       { m.written, m.adds, m.now = map[uint64]int64{}, 0, 0 }

func (m *expiringModel) contains(key uint64) bool {
	return !slices.ContainsFunc(positionsOf(m.plain, key), func(i uint64) bool {
		slice, written := m.written[i]
		return !written || m.slice() > slice+8
	})
}

func (m *expiringModel) add(key uint64) {
	for _, i := range positionsOf(m.plain, key) {
		m.written[i] = m.slice()
	}
	m.adds++
}

func (m *expiringModel) testAndAdd(key uint64) (present bool) {
	if present = m.contains(key); !present {
		m.add(key)
	}
	return present
}

// growingModel is a list of plain filters that are given one hash.
type growingModel struct {
	layout ohbf.Layout
	rate   float64
	hash   func(key uint64) []uint64
	stages []*ohbf.Filter
	adds   uint64
}

func (m *growingModel) len() uint64 { return m.adds }
func (m *growingModel) clear()      { m.stages, m.adds = nil, 0 }

func (m *growingModel) contains(key uint64) bool {
	hash := m.hash(key)
	return slices.ContainsFunc(m.stages, func(stage *ohbf.Filter) bool { return stage.ContainsHash(hash...) })
}

func (m *growingModel) add(key uint64) {
	if m.testAndAdd(key) {
		m.adds++
	}
}

func (m *growingModel) testAndAdd(key uint64) bool {
	if m.contains(key) {
		return true
	}
	if n := len(m.stages); n == 0 || m.stages[n-1].Len() == 1024<<(n-1) {
		rate, layout := m.rate*0.15, m.layout
		for range n {
			rate *= 0.85
		}
		if n > 0 {
			layout = ohbf.Blocked
		}
		m.stages = append(m.stages, must(ohbf.New(1024<<n, rate, ohbf.WithLayout(layout), ohbf.WithHash(ohbf.External))))
	}
	m.stages[len(m.stages)-1].AddHash(m.hash(key)...)
	m.adds++
	return false
}

// history makes random calls on a filter and its model, and compares every answer.
type history struct {
	*testing.T
	r        *rand.Rand
	f        *ohbf.Filter
	m        model
	universe uint64 // keys are below this
}

func (h *history) run(steps int) {
	for range steps {
		switch choice := h.r.IntN(100); {
		case choice < 70:
			h.useKeys()
		case choice < 85:
			h.advance()
		case choice < 99:
			h.replace()
		default:
			h.f.Clear()
			h.m.clear()
		}
		require.Equal(h, h.m.len(), h.f.Len())
	}
}

func (h *history) useKeys() {
	keys := make([]uint64, 1+h.r.IntN(1<<h.r.IntN(10)))
	for i := range keys {
		keys[i] = h.r.Uint64N(h.universe)
	}
	type call struct {
		model, single func(uint64) bool
		batch         func(ohbf.Keys, []bool)
	}
	silently := func(add func(uint64)) func(uint64) bool { return func(key uint64) bool { add(key); return false } }
	calls := []call{
		{h.m.contains, h.f.ContainsUint64, h.f.ContainsMany},
		{h.m.testAndAdd, h.f.TestAndAddUint64, h.f.TestAndAddMany},
		{silently(h.m.add), silently(h.f.AddUint64), func(keys ohbf.Keys, _ []bool) { h.f.AddMany(keys) }},
	}
	if m, counts := h.m.(*countingModel); counts {
		remove := call{m.remove, h.f.RemoveUint64, h.f.RemoveMany}
		calls = append(calls, remove, remove)
	}
	c, got, singly := calls[h.r.IntN(len(calls))], make([]bool, len(keys)), h.r.IntN(2) == 0
	if !singly {
		c.batch(ohbf.Uint64Keys(keys), got)
	}
	for i, key := range keys {
		if singly {
			got[i] = c.single(key)
		}
		if want := c.model(key); got[i] != want {
			h.Fatalf("key %d: got %v, and the model says %v", key, got[i], want)
		}
	}
}

// advance steps within a slice, over a few, over a whole round of the stamps, or back.
func (h *history) advance() {
	if m, expires := h.m.(*expiringModel); expires {
		span := m.ttl * []time.Duration{1, 1, 1, 10, 10, 40, 160, 1000}[h.r.IntN(8)] / 80
		to := m.now + time.Duration(h.r.Int64N(int64(span))) - span/10
		require.NoError(h, h.f.Advance(time.Unix(0, int64(to))))
		m.now = max(m.now, to)
	}
}

// replace goes on with a copy of the filter, made in one of the many ways.
func (h *history) replace() {
	old, path, mode := h.f, filepath.Join(h.TempDir(), "filter"), modes[h.r.IntN(2)]
	data := must(old.MarshalBinary())
	require.EqualValues(h, len(data), old.SavedSize())
	ways := []func() (*ohbf.Filter, error){
		func() (*ohbf.Filter, error) { return old.Clone(mode) },
		func() (*ohbf.Filter, error) { return ohbf.FromBytes(data, mode) },
		func() (*ohbf.Filter, error) { return ohbf.Read(bytes.NewReader(data), mode) },
		func() (*ohbf.Filter, error) {
			require.NoError(h, os.WriteFile(path, data, 0o600))
			return ohbf.Open(path, mode)
		},
		func() (*ohbf.Filter, error) {
			shift := h.r.IntN(8)
			return must(ohbf.View(append(make([]byte, shift), data...)[shift:])).Clone(mode)
		},
	}
	if canShare {
		ways = append(ways, func() (*ohbf.Filter, error) { return old.Share(path) }, func() (*ohbf.Filter, error) {
			defer must(old.Share(path)).Close()
			return ohbf.Load(path, mode)
		})
	}
	h.f = must(ways[h.r.IntN(len(ways))]())
	require.True(h, h.f.Equal(old) && old.Equal(h.f))
	require.True(h, bytes.Equal(data, must(h.f.MarshalBinary())))
	if m, counts := h.m.(*countingModel); counts {
		m.adds = max(0, m.adds) // a copy starts from the len
	}
	require.NoError(h, old.Close())
}

func eachHistory(t *testing.T, begin func(t *testing.T, c config, r *rand.Rand) *history) {
	seed, steps := uint64(0), 150
	if testing.Short() {
		steps = 40
	}
	each(t, keyed, func(t *testing.T, c config) {
		seed++
		h := begin(t, c, testkit.Random(seed))
		h.run(steps)
		require.NoError(t, h.f.Close())
	})
}

func TestCountingAgreesWithItsModel(t *testing.T) {
	eachHistory(t, func(t *testing.T, c config, r *rand.Rand) *history {
		m := &countingModel{plain: c.new(t, 300, 0.03)}
		m.clear()
		return &history{t, r, c.new(t, 300, 0.03, ohbf.Counting(), ohbf.Fixed()), m, 600}
	})
}

func TestExpiringAgreesWithItsModel(t *testing.T) {
	eachHistory(t, func(t *testing.T, c config, r *rand.Rand) *history {
		m := &expiringModel{plain: c.new(t, 900, 0.03), ttl: time.Second + time.Duration(r.IntN(1000))}
		m.clear()
		return &history{t, r, c.new(t, 800, 0.03, ohbf.WithTTL(m.ttl), ohbf.ManualClock(), ohbf.Fixed()), m, 1500}
	})
}

func TestGrowingAgreesWithItsModel(t *testing.T) {
	eachHistory(t, func(t *testing.T, c config, r *rand.Rand) *history {
		m := &growingModel{layout: c.layout, rate: []float64{0.2, 7.5e-6}[r.IntN(2)], hash: chainHash(c.hash)}
		return &history{t, r, c.new(t, 10, m.rate, ohbf.Growing()), m, 20_000}
	})
}
