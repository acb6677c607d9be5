package engine

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/relaxed"
)

func newFilter(t *testing.T, layout Layout, o Options) *Filter {
	o.Layout = Some(layout)
	f, err := New(1000, 0.01, &o)
	require.NoError(t, err)
	t.Cleanup(f.Close)
	return &f
}

// These calls name each type, so the compiler sees into them. Were a method to
// keep an argument, the argument would move to the heap.
func TestHashersAndProbesKeepNothing(t *testing.T) {
	blocked := newFilter(t, Blocked, Options{}).probe.(*blockedProbe)
	partitioned := newFilter(t, Partitioned, Options{}).probe.(*partitionedProbe)
	counted := newFilter(t, Blocked, Options{Kind: Some(Counting)}).probe.(*countingProbe)
	xxhs, blakes := newXXHHasher(8, 1).(*xxhHasher), blakeHasher{blake.New(8, 1)}
	allocations := testing.AllocsPerRun(10, func() {
		var key [16]byte
		var room digest
		var buffer [smallBuffer]uint64
		var out [1]bool
		batch := keys.Batch{Kind: keys.Slices, N: 1, Slices: [][]byte{key[:]}, Words: room[:], Width: 1}
		r := run{hashes: buffer[:1], lanes: 1, next: buffer[:], out: out[:]}

		_, hash := xxhs.sum(&room, key[:]), blakes.sum(&room, key[:])
		xxhs.sumRun(r.hashes, &batch, 0, 1)
		blakes.sumRun(r.hashes, &batch, 0, 1)
		externalHasher{}.sumRun(r.hashes, &batch, 0, 1)

		blocked.add(hash)
		blocked.addAtomic(hash)
		_, _ = blocked.contains(hash), blocked.testAndAdd(hash)
		blocked.beginRuns(&r)
		blocked.addRun(&r)
		blocked.addRunAtomic(&r)
		blocked.containsRun(&r)
		blocked.testAndAddRun(&r)

		inBlocks, inPartitions := counted.shape.tables.(blockedTables), partitionedTables{partitioned.Tables}
		inBlocks.allIn(counted.cells, hash, 1)
		inBlocks.allInRun(counted.cells, &r, 1)
		inBlocks.bits(new(keyCells)[:], hash, 1, 1)
		inPartitions.bits(new(keyCells)[:], hash, 0, 1)

		partitioned.add(hash)
		partitioned.addAtomic(hash)
		_, _ = partitioned.contains(hash), partitioned.testAndAdd(hash)
		partitioned.addRun(&r)
		partitioned.addRunAtomic(&r)
		partitioned.containsRun(&r)
		partitioned.testAndAddRun(&r)
	})
	if !relaxed.RaceDetector { // the detector makes sync.Pool drop items
		assert.Zero(t, allocations)
	}
}

// movingProbe grows the stack, and so moves it, in the middle of a call.
type movingProbe struct{ probe }

func deepen(frames int) byte {
	var frame [1 << 10]byte
	if frames > 0 {
		frame[frames] = deepen(frames - 1)
	}
	return frame[frames/2]
}

func (p movingProbe) add(hash []uint64) { deepen(100); runtime.GC(); p.probe.add(hash) }

func (p movingProbe) testAndAddRun(r *run) { deepen(500); runtime.GC(); p.probe.testAndAddRun(r) }

func TestBorrowedMemoryFollowsAMovingStack(t *testing.T) {
	for _, layout := range []Layout{Partitioned, Blocked} {
		moved, still := newFilter(t, layout, Options{Concurrent: true}), newFilter(t, layout, Options{})
		moved.probe = movingProbe{moved.probe}
		use := func(f *Filter) (out [300]bool) {
			var words [len(out)]uint64
			for i := range words {
				words[i] = uint64(i / 2)
			}
			f.AddUint64(7)
			f.Apply(TestAndAdd, &keys.Batch{Kind: keys.Integers, N: len(words), Words: words[:]}, out[:])
			return out
		}
		answers := make(chan [300]bool)
		go func() { answers <- use(moved) }() // a new goroutine has a small stack
		assert.Equal(t, use(still), <-answers)
		assert.True(t, moved.Equal(still))
	}
}
