package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

func TestHandlesAreNeitherLeakedNorRepeated(t *testing.T) {
	before := liveHandles()
	made, out := foreign(t, handle(0))
	seen := map[handle]bool{}
	for range 2 {
		var live []handle
		for range 2*pageSlots + 1 {
			require.Zero(t, ohbfgo_new(1, 0.5, 0, handleOut(out)))
			require.False(t, seen[made[0]])
			seen[made[0]], live = true, append(live, made[0])
		}
		assert.Equal(t, before+len(live), liveHandles())
		for _, h := range live {
			require.Zero(t, ohbfgo_free(h))
			require.EqualValues(t, OHBF_ERR_BAD_HANDLE, ohbfgo_free(h))
		}
	}
	assert.Negative(t, ohbfgo_new(0, 0.5, 0, handleOut(out)))
	assert.Negative(t, ohbfgo_new(1, 0.5, 0, 0))
	assert.Negative(t, ohbfgo_load_buffer(bytesIn(out), 8, 0, handleOut(out)))
	assert.Equal(t, before, liveHandles())
}

func TestFreeLeavesTheFilterToACallUnderWay(t *testing.T) {
	h := newHandle(t, ohbf_options{})
	e := lookup(h)
	assert.Zero(t, with(h, func(f *ohbf.Filter) {
		assert.Zero(t, ohbfgo_free(h))
		assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, ohbfgo_add_u64(h, 1))
		assert.False(t, f.TestAndAddUint64(1))
	}))
	assert.True(t, e.closed.Load())
}

func TestFreeRacesCalls(t *testing.T) {
	before := liveHandles()
	for range 300 {
		h := newHandle(t, ohbf_options{flags: OHBF_CONCURRENT})
		e := lookup(h)
		var frees atomic.Int32
		var callers sync.WaitGroup
		for caller := range 4 {
			callers.Go(func() {
				var result status
				for key := uint64(0); result == OHBF_OK; key++ {
					result = ohbfgo_add_u64(h, key)
					if caller < 2 && key == 20 && ohbfgo_free(h) == OHBF_OK {
						frees.Add(1)
					}
					runtime.Gosched()
				}
				assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, result)
			})
		}
		callers.Wait()
		require.EqualValues(t, 1, frees.Load())
		require.True(t, e.closed.Load())
	}
	assert.Equal(t, before, liveHandles())
}
