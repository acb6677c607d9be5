package hosting

// #include "hosting.h"
import "C"

import (
	"runtime"
	"sync"
)

// The runtime makes threads as it needs them, up to about one for each core, and aborts if
// it is refused one. It needs them to collect garbage, and for batches on several cores.

// ReserveThreads has it make them now, up to a point, while it is known that they can be had.
// It never ends a thread. If they cannot be had, it uses one core from now on.
var ReserveThreads = sync.OnceFunc(func() {
	count := min(runtime.GOMAXPROCS(0)+1, C.OHBF_MOST_PROBED_THREADS-1)
	if !C.ohbfc_can_have_threads(C.int(count + 1)) {
		runtime.GOMAXPROCS(1)
		return
	}
	var holding sync.WaitGroup
	holding.Add(count)
	for range count {
		go func() {
			runtime.LockOSThread() // so that each of these needs a thread of its own
			defer runtime.UnlockOSThread()
			holding.Done()
			holding.Wait()
		}()
	}
	holding.Wait()
})
