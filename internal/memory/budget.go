package memory

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/ohbf/ohbf/internal/files"
)

// Linux limits the number of mappings in a process, and at that limit the Go
// runtime aborts. A filter takes up to two, so regions stop at three eighths of
// the limit, which leaves a quarter for the rest of the process.
var mostMapped = sync.OnceValue(func() int64 {
	if runtime.GOOS != "linux" {
		return math.MaxInt64
	}
	limit := int64(65530) // the usual one, for when it cannot be read
	if file, err := files.Open("/proc/sys/vm/max_map_count"); err == nil {
		_, _ = fmt.Fscanf(bufio.NewReader(file), "%d", &limit)
		_ = file.Close() // only read
	}
	return limit * 3 / 8
})

// fewMapped is how many regions need no look at the limit.
const fewMapped = 1024

var mappedNow atomic.Int64

// withinBudget counts the region that mapIt maps, or refuses to call it. Where there is no room,
// regions that are no longer in use may be what takes it.
func withinBudget(source Source, mapIt func() ([]byte, error)) (*Region, error) {
	r, err := mapOnce(source, mapIt)
	if errors.Is(err, syscall.ENOMEM) && collect() {
		return mapOnce(source, mapIt)
	}
	return r, err
}

func mapOnce(source Source, mapIt func() ([]byte, error)) (*Region, error) {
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
	if err := leaveSpare(len(b)); err != nil {
		releaseMapping(b)
		return nil, err
	}
	return &Region{Bytes: b, Source: source}, nil
}

func releaseMapping(b []byte) {
	unmap(b)
	mappedNow.Add(-1)
}
