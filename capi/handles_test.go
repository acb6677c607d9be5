package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/capi/internal/fromc"
	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/probe"
)

func TestHandlesAreNeitherLeakedNorRepeated(t *testing.T) {
	before := liveHandles()
	made, out := foreign(t, handle(0))
	seen := map[handle]bool{}
	for range 2 {
		var live []handle
		for range 2*handles.PageSlots + 1 {
			require.Zero(t, ohbfgo_new(1, 0.5, 0, handleOut(out)))
			require.False(t, seen[made[0]])
			seen[made[0]], live = true, append(live, made[0])
		}
		assert.Equal(t, before+len(live), liveHandles())
		for _, h := range live {
			require.Zero(t, fromc.Free(h))
			require.EqualValues(t, OHBF_ERR_BAD_HANDLE, fromc.Free(h))
		}
	}
	assert.Negative(t, ohbfgo_new(0, 0.5, 0, handleOut(out)))
	assert.Negative(t, ohbfgo_new(1, 0.5, 0, 0))
	assert.Negative(t, ohbfgo_load_buffer(bytesIn(out), 8, 0, handleOut(out)))
	assert.Equal(t, before, liveHandles())
}

func TestFreeLeavesTheFilterToACallUnderWay(t *testing.T) {
	h := newHandle(t, ohbf_options{})
	f := filterOf(h)
	assert.Zero(t, holding(h, func(f *filter.Filter) {
		assert.Zero(t, fromc.Free(h))
		assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, fromc.AddUint64(h, 1))
		assert.False(t, must(f.DoUint64(probe.TestAndAdd, 1)))
	}))
	assert.True(t, f.Closed())
}

func TestFreeRacesCalls(t *testing.T) {
	before := liveHandles()
	for range 300 {
		h := newHandle(t, ohbf_options{flags: OHBF_CONCURRENT})
		f := filterOf(h)
		var frees atomic.Int32
		var callers sync.WaitGroup
		for caller := range 4 {
			callers.Go(func() {
				var result int
				for key := uint64(0); result == OHBF_OK; key++ {
					result = fromc.AddUint64(h, key)
					if caller < 2 && key == 20 && fromc.Free(h) == OHBF_OK {
						frees.Add(1)
					}
					runtime.Gosched()
				}
				assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, result)
			})
		}
		callers.Wait()
		require.EqualValues(t, 1, frees.Load())
		require.True(t, f.Closed())
	}
	assert.Equal(t, before, liveHandles())
}
