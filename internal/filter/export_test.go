package filter

import (
	"testing"
	"time"
)

// StopClock has the system's clock show *now until the test ends.
func StopClock(t *testing.T, now *time.Time) {
	usual := wallClock
	wallClock = func() uint64 { return uint64(now.UnixNano()) }
	t.Cleanup(func() { wallClock = usual })
}

// WrapStore puts something between a shared filter and its file.
func (f *Filter) WrapStore(wrap func(Store) Store) { f.store = wrap(f.store) }
