package engine

import (
	"runtime"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/stack"
	"github.com/ohbf/ohbf/internal/team"
)

// MaxThreads is the limit on the threads option.
const MaxThreads = 256

// shareSize is about the number of keys that a worker takes at a time. A batch has
// a worker for each such share at most, since a smaller one would not repay waking it.
const shareSize = 32 << 10

// workers returns how many goroutines should do the job.
func (j *job) workers(threads int) int {
	if threads == 1 || j.batch.N < 2*shareSize {
		return 1
	}
	b := j.batch
	if stack.MayHold(j.out) || stack.MayHold(b.Data) || stack.MayHold(b.Slices) ||
		stack.MayHold(b.Strings) || stack.MayHold(b.Words) || stack.MayHold(b.Offsets32) {
		return 1
	}
	return min(threads, b.N/shareSize, runtime.GOMAXPROCS(0))
}

// doInParallel does the whole job with the bits and answers that one worker would give.
func (j job) doInParallel(workers int) {
	if d := j.probe.divide(j.op, workers); d != nil {
		defer d.release()
		team.Run(workers, func(t *team.Team, worker int) { j.doRounds(t, worker, workers, d) })
	} else {
		var next atomic.Int64
		team.Run(workers, func(*team.Team, int) { j.doShares(&next) })
	}
}

// doShares takes shares of the keys until none is left.
func (j *job) doShares(next *atomic.Int64) {
	for {
		start := next.Add(shareSize) - shareSize
		if start >= int64(j.batch.N) {
			return
		}
		j.doRange(int(start), int(min(start+shareSize, int64(j.batch.N))))
	}
}

// division lets workers write to an array that takes one writer, by giving each
// its own part of it. A batch then goes in rounds, in each of which every worker
// calls these methods in turn, waiting for the others in between.
type division interface {
	// deal hashes a worker's share of the round's keys, from start up to end, and
	// leaves the hashes for the workers whose parts they touch. The shares are in
	// the order of the workers.
	deal(worker int, j *job, start, end int)
	// write does what the round's keys do to a worker's part, in the keys' order.
	write(worker int, op Operation)
	// collect gathers the answers for the share that a worker dealt.
	collect(worker int, out []bool)

	// release lets a later batch reuse the division's memory.
	release()
}

func (j *job) doRounds(t *team.Team, worker, workers int, d division) {
	_, lanes := j.runSize()
	share := shareSize / lanes // so that a round's hashes stay in the cache
	for done := 0; done < j.batch.N; {
		round := min(workers*share, j.batch.N-done)
		start, end := done+round*worker/workers, done+round*(worker+1)/workers
		d.deal(worker, j, start, end)
		if !t.Meet() {
			return
		}
		d.write(worker, j.op)
		if !t.Meet() {
			return
		}
		if j.op.Answers() {
			d.collect(worker, j.out[start:end])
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
