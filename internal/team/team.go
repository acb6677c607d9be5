// Package team runs one function on several goroutines that keep in step.
package team

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Team is the workers of one call to Run.
type Team struct {
	size int

	steps   atomic.Uint64 // how many times all the workers have met
	failed  atomic.Bool
	lock    sync.Mutex
	changed sync.Cond
	waiting int
	failure any // the first panic
}

// Run calls work once for each worker from 0 to size-1, and returns when all have.
// Worker 0 is the calling goroutine. If any worker panics, or faults as on a mapped
// file that was cut short, Run panics with the same value, where its caller can recover.
func Run(size int, work func(t *Team, worker int)) {
	t := &Team{size: size}
	t.changed.L = &t.lock
	var others sync.WaitGroup
	for worker := 1; worker < size; worker++ {
		others.Go(func() {
			debug.SetPanicOnFault(true)
			t.run(work, worker)
		})
	}
	t.run(work, 0)
	others.Wait()
	if t.failed.Load() {
		panic(t.failure)
	}
}

func (t *Team) run(work func(*Team, int), worker int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.lock.Lock()
			defer t.lock.Unlock()
			if !t.failed.Swap(true) {
				t.failure = cause
			}
			t.changed.Broadcast()
		}
	}()
	work(t, worker)
}

// spins is about a tenth of a millisecond, which is what it can take to wake a
// worker that has gone to sleep.
const spins = 200_000

// Meet waits until every worker has called it. It returns false if a worker has
// failed, and the others should then return.
func (t *Team) Meet() bool {
	step := t.steps.Load()
	t.lock.Lock()
	if t.waiting++; t.waiting == t.size {
		t.waiting = 0
		t.steps.Add(1)
		t.changed.Broadcast()
	}
	t.lock.Unlock()

	mustWait := func() bool { return t.steps.Load() == step && !t.failed.Load() }
	for i := 0; i < spins && mustWait(); i++ {
		continue
	}
	if mustWait() {
		t.lock.Lock()
		for mustWait() {
			t.changed.Wait()
		}
		t.lock.Unlock()
	}
	return !t.failed.Load()
}
