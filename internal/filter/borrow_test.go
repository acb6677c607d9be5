package filter

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

func newFilter(t *testing.T, layout shape.Layout, o Options) *Filter {
	o.Layout = Some(layout)
	f := must(New(1000, 0.01, &o))
	t.Cleanup(f.Close)
	return f
}

// movingProbe grows the stack, and so moves it, in the middle of a call.
type movingProbe struct{ probe.Probe }

func deepen(frames int) byte {
	var frame [1 << 10]byte
	if frames > 0 {
		frame[frames] = deepen(frames - 1)
	}
	return frame[frames/2]
}

func (p movingProbe) Do(op probe.Op, hash []uint64, now uint64) bool {
	deepen(100)
	return p.Probe.Do(op, hash, now)
}

func (p movingProbe) DoRun(op probe.Op, r *probe.Run) {
	deepen(500)
	runtime.GC()
	p.Probe.DoRun(op, r)
}

func TestBorrowedMemoryFollowsAMovingStack(t *testing.T) {
	for _, layout := range []shape.Layout{shape.Partitioned, shape.Blocked} {
		moved, still := newFilter(t, layout, Options{Access: Some(stage.Together)}), newFilter(t, layout, Options{})
		moved.first.Probe = movingProbe{moved.first.Probe}
		use := func(f *Filter) (out [3000]bool) { // enough to make it grow
			var words [len(out)]uint64
			for i := range words {
				words[i] = uint64(i / 2)
			}
			must(f.DoUint64(probe.Add, 7))
			assert.NoError(t, f.Apply(probe.TestAndAdd, &keys.Batch{Kind: keys.Integers, N: len(words), Words: words[:]}, out[:]))
			return out
		}
		answers := make(chan [3000]bool)
		go func() { answers <- use(moved) }() // a new goroutine has a small stack
		assert.Equal(t, use(still), <-answers)
		assert.True(t, must(moved.Equal(still)))
	}
}
