package batch

import (
	"cmp"
	"runtime"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stack"
	"github.com/ohbf/ohbf/internal/team"
)

// MaxThreads is the limit on the threads option.
const MaxThreads = 256

// ShareSize is about the number of keys that a worker takes at a time. A batch has
// a worker for each such share at most, since a smaller one would not repay waking it.
const ShareSize = 32 << 10

// Workers returns how many goroutines should do n of the job's keys. If there are several, the
// job's Keys and Hasher must be moved off the caller's stack for the methods below.
func (j *Job) Workers(threads, n int) int {
	if threads == 1 || n < 2*ShareSize {
		return 1
	}
	b := j.Keys
	if stack.MayHold(j.Out) || stack.MayHold(b.Data) || stack.MayHold(b.Slices) ||
		stack.MayHold(b.Strings) || stack.MayHold(b.Words) || stack.MayHold(b.Offsets32) {
		return 1
	}
	return min(threads, n/ShareSize, runtime.GOMAXPROCS(0))
}

// DoInAnyOrder has each worker take shares of the keys until none is left.
func (j Job) DoInAnyOrder(start, end, workers int) error {
	var taken atomic.Int64
	failures := make([]error, workers)
	team.Run(workers, func(_ *team.Team, worker int) {
		for {
			from := int64(start) + taken.Add(ShareSize) - ShareSize
			if from >= int64(end) {
				return
			}
			failures[worker] = cmp.Or(failures[worker], j.Do(int(from), int(min(from+ShareSize, int64(end)))))
		}
	})
	return cmp.Or(failures...)
}

// DoInOrder has all the workers hash the keys, and one of them hand the runs over.
func (j Job) DoInOrder(start, end, workers int) (first error) {
	j.divided(start, end, workers, divideByRuns(workers, []func(probe.Op, *probe.Run){
		func(op probe.Op, r *probe.Run) { first = cmp.Or(first, j.Target.DoRun(op, r)) },
	}))
	return first
}

// CanDivide reports whether DoDivided takes an array of bits.
func CanDivide(a *probe.Array) bool { return a.BlocksPerKey <= 1 }

// DoDivided writes straight to an array that takes one writer, by giving each worker its own part
// of the array. The bits and the answers are those that one worker would give.
func (j Job) DoDivided(start, end, workers int, a *probe.Array) {
	if parts := a.Parts(workers); parts != nil {
		j.divided(start, end, workers, divideByRuns(workers, parts))
	} else {
		j.divided(start, end, workers, divideByBlocks(workers, a))
	}
}

func (j *Job) divided(start, end, workers int, d division) {
	defer d.release()
	team.Run(workers, func(t *team.Team, worker int) { j.doRounds(t, worker, workers, d, start, end) })
}

// division lets workers write to an array that takes one writer, by giving each
// its own part of it. A batch then goes in rounds, in each of which every worker
// calls these methods in turn, waiting for the others in between.
type division interface {
	// deal hashes a worker's share of the round's keys, from start up to end, and
	// leaves the hashes for the workers whose parts they touch. The shares are in
	// the order of the workers.
	deal(worker int, j *Job, start, end int)
	// write does what the round's keys do to a worker's part, in the keys' order.
	write(worker int, op probe.Op)
	// collect gathers the answers for the share that a worker dealt.
	collect(worker int, out []bool)

	// release lets a later batch reuse the division's memory.
	release()
}

func (j *Job) doRounds(t *team.Team, worker, workers int, d division, from, to int) {
	_, lanes := j.runSize()
	share := ShareSize / lanes // so that a round's hashes stay in the cache
	for done := from; done < to; {
		round := min(workers*share, to-done)
		start, end := done+round*worker/workers, done+round*(worker+1)/workers
		d.deal(worker, j, start, end)
		if !t.Meet() {
			return
		}
		d.write(worker, j.Op)
		if !t.Meet() {
			return
		}
		if j.Op.Answers() {
			d.collect(worker, j.Out[start:end])
		}
		done += round
	}
}

// resized returns a slice of n elements that reuses the memory of s where it can.
// The elements' values are arbitrary.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
