package filter

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/hashing"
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

// movingHasher grows the stack, and so moves it, in the middle of a call.
type movingHasher struct{ hashing.Hasher }

func deepen(frames int) byte {
	var frame [1 << 10]byte
	if frames > 0 {
		frame[frames] = deepen(frames - 1)
	}
	return frame[frames/2]
}

func (h movingHasher) Sum(room *hashing.Digest, key []byte) []uint64 {
	deepen(100)
	return h.Hasher.Sum(room, key)
}

func (h movingHasher) SumRun(dst []uint64, batch *keys.Batch, start, n int) {
	deepen(500)
	runtime.GC()
	h.Hasher.SumRun(dst, batch, start, n)
}

func TestBorrowedMemoryFollowsAMovingStack(t *testing.T) {
	for _, layout := range []shape.Layout{shape.Partitioned, shape.Blocked} {
		moved, still := newFilter(t, layout, Options{Access: Some(stage.Together)}), newFilter(t, layout, Options{})
		moved.hasher = movingHasher{moved.hasher}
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
