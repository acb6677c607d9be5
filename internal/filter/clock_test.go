package filter_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/ohbf"
)

const (
	ttl  = time.Hour
	year = 365 * 24 * time.Hour
)

// A timed is an expiring filter, and the system's clock as it sees it.
type timed struct {
	*ohbf.Filter
	now time.Time
}

func (f *timed) wait(d time.Duration) { f.now = f.now.Add(d) }

// eachTimed runs test on a filter of one stage and on one that has grown.
func eachTimed(t *testing.T, test func(t *testing.T, f *timed)) {
	for name, keys := range map[string]uint64{"new": 0, "grown": 3000} {
		t.Run(name, func(t *testing.T) {
			f := &timed{now: time.Unix(1_700_000_000, 0)}
			filter.StopClock(t, &f.now)
			var err error
			f.Filter, err = ohbf.New(100, 1e-6, ohbf.WithTTL(ttl))
			require.NoError(t, err)
			for key := range keys {
				f.AddUint64(key)
			}
			test(t, f)
		})
	}
}

// requireExpiry adds a key, which must last for the ttl and then go.
func (f *timed) requireExpiry(t *testing.T, key string) {
	f.AddString(key)
	f.wait(ttl)
	require.True(t, f.ContainsString(key), key)
	f.wait(ttl / 4)
	require.False(t, f.ContainsString(key), key)
}

func TestKeysExpireAfterAWriteWithTheClockAYearAhead(t *testing.T) {
	for name, then := range map[string]func(*testing.T, *timed){
		"as it is": func(*testing.T, *timed) {},
		"cleared":  func(_ *testing.T, f *timed) { f.Clear() },
		"reloaded": func(t *testing.T, f *timed) {
			f.ContainsString("the filter sees the clock")
			var saved bytes.Buffer
			_, err := f.WriteTo(&saved)
			require.NoError(t, err)
			require.NoError(t, f.UnmarshalBinary(saved.Bytes()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachTimed(t, func(t *testing.T, f *timed) {
				f.wait(year)
				f.AddString("from the future")
				f.wait(-year)
				then(t, f)
				f.requireExpiry(t, "first")
				assert.False(t, f.ContainsString("from the future"))
				f.requireExpiry(t, "second")
				f.wait(year) // to where the clock wrongly was, and past it
				f.requireExpiry(t, "a year on")
			})
		})
	}
}

// A filter that only sees the clock once in a while cannot know how long it has been right.
func TestAKeyFromTheFutureGoesWithinTwoTTLsOfLookups(t *testing.T) {
	eachTimed(t, func(t *testing.T, f *timed) {
		f.wait(year)
		f.AddString("from the future")
		f.wait(-year)
		assert.True(t, f.ContainsString("from the future"))
		f.wait(2 * ttl)
		assert.False(t, f.ContainsString("from the future"))
	})
}

func TestAClockThatGoesBackAndIsPutRightLosesNoKey(t *testing.T) {
	for _, back := range []time.Duration{time.Second, ttl / 8, ttl / 2, ttl, 3 * ttl, year} {
		eachTimed(t, func(t *testing.T, f *timed) {
			f.AddString("before")
			f.wait(-back)
			f.AddString("meanwhile")
			f.wait(ttl / 4)
			f.AddString("later")
			f.wait(back + ttl/2)
			f.AddString("afterwards")
			for _, key := range []string{"before", "meanwhile", "later", "afterwards"} {
				assert.True(t, f.ContainsString(key), "%s, with the clock %v behind", key, back)
			}
			f.requireExpiry(t, "last")
		})
	}
}

// The clock reaches the time that it went back from by running, not by a second jump.
func TestAClockThatStaysBackKeepsEachKeyForItsTTL(t *testing.T) {
	const step = ttl / 16
	eachTimed(t, func(t *testing.T, f *timed) {
		f.wait(3 * ttl)
		f.AddString("ahead")
		f.wait(-3 * ttl)
		for i := range uint64(10 * 16) {
			f.AddUint64(1<<32 + i)
			require.True(t, i < 16 || f.ContainsUint64(1<<32+i-16), "step %d", i)
			require.False(t, i >= 32 && f.ContainsUint64(1<<32+i-32), "step %d", i)
			f.wait(step)
		}
	})
}
