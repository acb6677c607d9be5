package ohbf_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func TestViewsAnswerAtAnyAlignmentAndWriteNothing(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		eachKind(t, func(t *testing.T, k ohbf.Kind, create create) {
			f, keys := create(1500, 0.05), integersFrom(0, 2500)
			f.AddMany(integersFrom(0, 1600))
			data := must(f.MarshalBinary())
			for _, shift := range []int{0, 1, 4, 37} {
				buffer := testkit.Guarded(t, slices.Concat(data, make([]byte, shift)))[:len(data)]
				v := keep(t, must(ohbf.View(buffer, map[int]ohbf.Option{1: ohbf.SkipChecksum()}[shift])))
				require.Equal(t, countPresent(f, keys), countPresent(v, keys))
				require.True(t, v.ContainsUint64(7) && v.Equal(f) && f.Equal(v))
				assert.Equal(t, []any{f.Len(), f.FillRatio(), f.CurrentFPRate()}, []any{v.Len(), v.FillRatio(), v.CurrentFPRate()})
				for _, write := range []func(){
					func() { v.Add(nil) }, func() { v.AddUint64(1) }, func() { v.TestAndAddString("a") }, v.Clear,
					func() { v.AddMany(keys) }, func() { panic(v.SetMetadata(nil)) },
					map[ohbf.Kind]func(){
						ohbf.KindPlain: func() { panic(v.Union(f)) }, ohbf.KindCounting: func() { v.RemoveUint64(1) },
						ohbf.KindExpiring: func() { panic(v.Advance(time.Now())) }, ohbf.KindGrowing: func() { v.TestAndAddUint64(1) },
					}[k],
				} {
					assert.ErrorIs(t, panicOf(write), ohbf.ErrReadOnly)
				}
				assert.Equal(t, data, must(v.MarshalBinary()))
				assert.Equal(t, data, buffer)
			}
		})
	})
}

func TestAViewIsNotACopy(t *testing.T) {
	data := saved(t, keyed[3])
	v := must(ohbf.View(data))
	clear(data[128 : len(data)-8])
	assert.False(t, v.ContainsUint64(1))
	assert.ErrorIs(t, errorOf(ohbf.View(data)), ohbf.ErrCorrupt)
	assert.ErrorIs(t, errorOf(ohbf.View(data[:len(data)-1], ohbf.SkipChecksum())), ohbf.ErrCorrupt)
}

func TestContainsEachIsALoopOfContains(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		filters := make([]*ohbf.Filter, 60) // with more ways to hash than a query remembers
		for i := range filters {
			options := append(slices.Clone(kinds[r.IntN(len(kinds))].options), ohbf.WithSeed(r.Uint64N(3)))
			filters[i] = keyed[r.IntN(len(keyed))].new(t, 10<<r.IntN(8), 0.1, options...)
			filters[i].AddMany(integersFrom(r.Uint64N(50), 20))
		}
		for i := range uint64(300) { // alike, and more than are asked together
			filters = append(filters, keyed[3].new(t, 10<<(i%3), 0.1))
			filters[len(filters)-1].AddMany(integersFrom(i%50, 10))
		}
		got := make([]bool, len(filters))
		for n := range uint64(80) {
			ohbf.ContainsEach(filters, integerBytes(n), got)
			for i, f := range filters {
				require.Equal(t, f.ContainsUint64(n), got[i])
			}
		}
		assert.Panics(t, func() { ohbf.ContainsEach(filters, nil, got[:1]) })
		assert.ErrorIs(t, panicOf(func() { ohbf.ContainsEach([]*ohbf.Filter{external[1].new(t, 10, 0.1)}, nil, got) }), ohbf.ErrExternalHash)
	})
}
