package memory

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// Linux limits the number of mappings in a process, and at that limit the Go
// runtime aborts. A region takes up to two, so regions stop at three eighths of
// the limit, which leaves a quarter for the rest of the process.
var mostMapped = sync.OnceValue(func() int64 {
	text, _ := os.ReadFile("/proc/sys/vm/max_map_count")
	limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return math.MaxInt64
	}
	return limit * 3 / 8
})

// fewMapped is how many regions need no look at the limit. Looking makes the
// runtime open descriptors in its host.
const fewMapped = 1024

var mappedNow atomic.Int64

// Inherit counts a mapped region that a fork has left in this process.
func Inherit() { mappedNow.Add(1) }

// withinBudget counts the region that mapIt maps, or refuses to call it.
func withinBudget(mapIt func() ([]byte, error)) (*Region, error) {
	if n := mappedNow.Add(1); n > fewMapped && n > mostMapped() {
		mappedNow.Add(-1)
		return nil, fmt.Errorf("%w: vm.max_map_count leaves room for %d opened or large filters at a time",
			syscall.ENOMEM, mostMapped())
	}
	b, err := mapIt()
	if err != nil {
		mappedNow.Add(-1)
		return nil, err
	}
	return &Region{Bytes: b, Source: Mapped}, nil
}

func releaseMapping(b []byte) {
	unmap(b)
	mappedNow.Add(-1)
}
