package memory

import (
	"fmt"
	"sync/atomic"
)

// The Go runtime aborts if it is refused memory. So under a limit, such as ulimit -v,
// filters must run out first.
const (
	// spare is room for the next 64 MiB of Go's heap, and for a few more threads.
	spare = 96 << 20
	// overhead is more than a filter takes from Go's heap.
	overhead = 4 << 10
	// checkEvery is how much may be taken between two checks.
	checkEvery = 1 << 20
)

var unchecked atomic.Int64

// leaveSpare notes that size bytes have just been taken, and returns an error if too little is left.
func leaveSpare(size int) error {
	if !canMap || unchecked.Add(int64(size)+overhead) < checkEvery {
		return nil
	}
	b, err := mapZeros(spare)
	if err != nil {
		return fmt.Errorf("less than %d MiB would be left for the Go runtime: %w", spare>>20, err)
	}
	unmap(b)
	unchecked.Store(0)
	return nil
}
