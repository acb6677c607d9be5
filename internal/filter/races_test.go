package filter

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

func newBlocked(t *testing.T, capacity uint64, o Options) *Filter {
	o.Layout = Some(shape.Blocked)
	f, err := New(capacity, 0.01, &o)
	require.NoError(t, err)
	return f
}

// The test plays a writer without a turn, who is held up while another's key starts the second stage.
func TestAKeyThatStartsAStageIsNewOnce(t *testing.T) {
	together := Options{Access: Some(stage.Together)}
	testAndAdd := func(f *Filter, key uint64) bool {
		present, _ := f.DoUint64(probe.TestAndAdd, key)
		return present
	}
	trial, f, last := newBlocked(t, 1000, together), newBlocked(t, 1000, together), uint64(0)
	for testAndAdd(trial, last); trial.Timeless() != nil; testAndAdd(trial, last) {
		testAndAdd(f, last)
		last++
	}

	var room hashing.Digest
	var held stage.Held
	key := keys.Integer(last)
	hash := f.hashOf(&room, key[:])
	require.True(t, f.writers.TryLock(hash[0], &held))
	other := make(chan bool)
	go func() { other <- testAndAdd(f, last) }()
	for atomic.LoadUint64(f.inUse) == 1 {
		runtime.Gosched()
	}
	require.False(t, f.first.Write(probe.TestAndAdd, hash, 0, nil))
	held.Release()
	require.True(t, <-other)
}

// A copy whose len lagged far behind its bits would go on taking keys past its rate.
func TestTheLenKeepsUpWithABatch(t *testing.T) {
	for threads, n := range map[int]uint64{1: 30_000, 2: 300_000} {
		integers := make([]uint64, n)
		for i := range integers {
			integers[i] = uint64(i)
		}
		f := newBlocked(t, 20*n, Options{Hash: Some(hashing.BLAKE2b), Threads: Some(threads)})
		done := make(chan error)
		go func() {
			done <- f.Apply(probe.Add, &keys.Batch{Kind: keys.Integers, N: len(integers), Words: integers}, nil)
		}()
		for present := false; !present; runtime.Gosched() {
			present, _ = f.DoUint64(probe.Contains, n/2)
		}
		require.Greater(t, f.Len(), n/4)
		require.NoError(t, <-done)
		require.Equal(t, n, f.Len())
	}
}
