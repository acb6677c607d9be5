package policy

import (
	"fmt"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const count = 20_000

// The even keys are stored, so that the odd ones lie within a table's range.
func key(i int) []byte { return fmt.Appendf(nil, "user/%08d", i) }

func open(t *testing.T, folder string, rate Rate) *pebble.DB {
	options := &pebble.Options{DisableAutomaticCompactions: true}
	options.Levels[0].FilterPolicy = rate
	db, err := pebble.Open(folder, options)
	require.NoError(t, err)
	return db
}

func written(t *testing.T, rate Rate) (folder string) {
	folder = t.TempDir()
	db := open(t, folder, rate)
	for i := range count {
		require.NoError(t, db.Set(key(2*i), key(i), pebble.NoSync))
	}
	require.NoError(t, db.Flush())
	require.NoError(t, db.Close())
	return folder
}

// read checks every key, and returns the share of the absent ones that got past the filter.
func read(t *testing.T, folder string, rate Rate) float64 {
	db := open(t, folder, rate)
	defer db.Close()
	for i := range count {
		value, closer, err := db.Get(key(2 * i))
		require.NoError(t, err)
		require.Equal(t, key(i), value)
		require.NoError(t, closer.Close())

		_, _, err = db.Get(key(2*i + 1))
		require.ErrorIs(t, err, pebble.ErrNotFound)
	}
	return 1 - float64(db.Metrics().Filter.Hits)/count
}

func TestAReopenedDatabaseSkipsTablesAtTheRateAskedFor(t *testing.T) {
	assert.InDelta(t, 0.01, read(t, written(t, 0.01), 0.01), 0.003)
}

func TestTablesKeepTheRateTheyWereWrittenAt(t *testing.T) {
	assert.InDelta(t, 0.1, read(t, written(t, 0.1), 0.001), 0.015)
}

func TestATableWithoutAFilterLosesNoKey(t *testing.T) {
	const impossible = 2
	assert.Equal(t, 1.0, read(t, written(t, impossible), impossible))
}

func TestAWriterStartsAfreshAndALookupAllocatesNothing(t *testing.T) {
	policy, first, second := Rate(1e-6), key(1), key(2)
	w := policy.NewWriter(pebble.TableFilter)
	w.AddKey(first)
	w.Finish(nil)
	w.AddKey(second)
	filter := w.Finish([]byte("before"))[len("before"):]

	assert.False(t, policy.MayContain(pebble.TableFilter, filter, first))
	assert.True(t, policy.MayContain(pebble.TableFilter, filter, second))
	assert.True(t, policy.MayContain(pebble.TableFilter, filter[:len(filter)-1], first), "a damaged filter")
	assert.Zero(t, testing.AllocsPerRun(100, func() { policy.MayContain(pebble.TableFilter, filter, first) }))
}
