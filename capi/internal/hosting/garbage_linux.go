package hosting

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// After a garbage collection the runtime sets a timer. Its first timer opens its poller,
// which is two descriptors, and it aborts if it cannot have them. So the collector stays off
// until there is garbage enough to need it, and the poller has been opened safely. Many
// hosts never get that far, and then the library holds no descriptor at all.

// mostUncollected is how much Go's heap may hold while the collector cannot start.
const mostUncollected = 256 << 20

var collector = struct {
	running atomic.Bool
	sync.Mutex
	percent int // as GOGC gives it
	heap    [1]metrics.Sample
}{percent: debug.SetGCPercent(-1), heap: [1]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}}

// MindGarbage starts the collector if it is time to. Call it before work that may leave
// much garbage, and do not do that work if it returns an error.
func MindGarbage() error {
	if collector.running.Load() {
		return nil
	}
	collector.Lock()
	defer collector.Unlock()
	metrics.Read(collector.heap[:])
	allocated := collector.heap[0].Value.Uint64()
	if collector.running.Load() || allocated < 4<<20/100*uint64(collector.percent) { // when Go would first collect
		return nil
	}
	if err := checkForDescriptors(); err == nil {
		ReserveThreads()
		time.Sleep(time.Nanosecond) // opens the poller
		debug.SetGCPercent(collector.percent)
		collector.running.Store(true)
	} else if allocated > mostUncollected {
		return fmt.Errorf("the library needs four free descriptors before it can reuse its memory: %w", err)
	}
	return nil
}

// mindGarbageSometimes is for the calls that leave little garbage, or none.
func mindGarbageSometimes() {
	if !collector.running.Load() && rand.Uint32()%1024 == 0 {
		_ = MindGarbage()
	}
}

// checkForDescriptors opens and closes twice what the poller will, since the host's other
// threads may take some in the moment between.
func checkForDescriptors() error {
	for range 2 {
		poll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return err
		}
		defer unix.Close(poll)
		event, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
		if err != nil {
			return err
		}
		defer unix.Close(event)
	}
	return nil
}
