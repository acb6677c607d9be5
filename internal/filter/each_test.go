package filter

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// The list has runs of filters that are alike, both shorter and longer than EachRun, and
// each run differs from the one before in one way.
func TestInEachAgreesWithSingleLookups(t *testing.T) {
	var filters []*Filter
	for _, run := range []struct {
		count   int
		rate    float64
		options Options
	}{
		{EachRun + 3, 0.1, Options{Layout: Some(shape.Blocked)}},
		{2, 0.1, Options{Layout: Some(shape.Blocked), Seed: Some[uint64](7)}},
		{9, 0.001, Options{Layout: Some(shape.Blocked), Seed: Some[uint64](7)}},
		{1, 0.1, Options{Layout: Some(shape.Blocked)}},
		{3, 0.1, Options{Layout: Some(shape.Blocked), Access: Some(stage.Together)}},
		{3, 0.1, Options{Layout: Some(shape.Blocked), Kind: Some(shape.Counting)}},
		{3, 0.1, Options{Layout: Some(shape.Blocked), Growth: Some(shape.Strict)}},
		{3, 0.1, Options{Layout: Some(shape.Blocked), Hash: Some(hashing.BLAKE2b)}},
		{3, 0.1, Options{}},
	} {
		for i := range run.count {
			f, err := New(uint64(400+i), run.rate, &run.options)
			require.NoError(t, err)
			for key := range 400 + i%2*300 { // every other one grows
				must(f.Do(probe.Add, fmt.Append(nil, key+len(filters))))
			}
			filters = append(filters, f)
		}
	}
	want, got := make([]bool, len(filters)), make([]bool, len(filters))
	for number := range 800 {
		key := fmt.Append(nil, number)
		for i, f := range filters {
			want[i] = must(f.Do(probe.Contains, key))
		}
		query := NewQuery(key)
		require.NoError(t, query.InEach(filters, got))
		require.Equal(t, want, got, "key %d", number)
	}
}
