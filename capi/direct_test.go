package main

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/capi/internal/fromc"
	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/testkit"
)

// Saying behind the handle's back that the filter takes hashes makes every call for a key that
// enters Go fail, and leaves the descriptor in its slot as it was.
func TestSingleCallsDoNotEnterGo(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	testkit.EachKernel(t, func(t *testing.T) {
		h := newHandle(t, ohbf_options{layout: OHBF_LAYOUT_BLOCKED})
		assert.Zero(t, fromc.AddUint64(h, 1), "a thread's first call enters Go")
		f := filterOf(h)
		f.Traits().Hash = hashing.External
		status := fromc.AddUint64(h, 2)
		f.Traits().Hash = hashing.XXH3
		direct := kernel.Active != kernel.Portable && runtime.GOOS == "linux" // only the built library calls compiled Go
		assert.Equal(t, direct, status == OHBF_OK)
		assert.Equal(t, direct, must(f.DoUint64(probe.Contains, 2)))
	})
}

func TestDirectCallsTakeTheLockThatGoTakes(t *testing.T) {
	h := newHandle(t, ohbf_options{layout: OHBF_LAYOUT_BLOCKED, hash: OHBF_HASH_EXTERNAL, flags: OHBF_CONCURRENT})
	for _, hash := range testkit.Words(testkit.Random(1), 5) {
		lock, answer := handles.Shared().Host.Locks.For(hash), make(chan int)
		lock.Acquire(keylock.AmongThreads)
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			fromc.AddUint64(handle(0), 0) // so that the next call is not this thread's first
			answer <- fromc.TestAndAddHash(h, hash)
		}()
		time.Sleep(10 * time.Millisecond) // time to go past the lock, were that possible
		must(filterOf(h).DoHash(probe.Add, []uint64{hash}))
		lock.Release()
		assert.Equal(t, 1, <-answer)
	}
	assert.Equal(t, new(keylock.Table), handles.Shared().Host.Locks, "every lock was released")
}
