package memory

import (
	"runtime"
	"sync/atomic"
)

// collectEvery is how many watched bytes may go unreleased between two garbage
// collections. The collector cannot see mappings, so left alone it might never
// run the cleanups of forgotten regions.
const collectEvery = 1 << 30

var unreleased atomic.Int64

// ReleaseWhenForgotten has the garbage collector unmap a mapped region once the
// Region is unreachable. A region on Go's heap needs no such help.
func (r *Region) ReleaseWhenForgotten() {
	if r.Source != Mapped {
		return
	}
	r.cleanup = runtime.AddCleanup(r, releaseMapping, r.Bytes)
	if unreleased.Add(int64(len(r.Bytes))) > collectEvery {
		unreleased.Store(0)
		go runtime.GC()
	}
}

// stopWatching undoes ReleaseWhenForgotten, if that was called.
func (r *Region) stopWatching() {
	r.cleanup.Stop()
	if unreleased.Add(-int64(len(r.Bytes))) < 0 {
		unreleased.Store(0)
	}
}
