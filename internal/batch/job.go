// Package batch hashes a batch of keys a run at a time, on one core or on several, and hands
// the runs to a target in the keys' order. So a batch needs constant memory.
package batch

import (
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
)

// Target takes runs, as a probe does. An error does not stop the batch.
type Target interface {
	RunLimits() (hashes, lanes int)
	Prefetch(op probe.Op, first *probe.Run)
	DoRun(op probe.Op, r *probe.Run) error
}

// Job is one operation on one batch. Each of its methods does the keys from start up to end,
// and returns the first error that the target gave.
type Job struct {
	Op     probe.Op
	Hasher hashing.Hasher
	Target Target
	Keys   *keys.Batch
	Out    []bool
}

// Answers returns the part of out that belongs to the keys from start up to end.
func Answers(op probe.Op, out []bool, start, end int) []bool {
	if !op.Answers() {
		return nil
	}
	return out[start:end]
}

// runSize returns the keys in a full run, and the lanes in each hash.
func (j *Job) runSize() (length, lanes int) {
	length, lanes = j.Target.RunLimits()
	if lanes = min(lanes, j.Hasher.Lanes(j.Keys)); lanes > 1 {
		length = min(length, probe.MaxRunWords/lanes&^15) // a whole number of vectors
	}
	return length, lanes
}

// Do does the keys on the calling goroutine. Go clears a buffer before use, so a small one serves
// wherever it can.
func (j *Job) Do(start, end int) error {
	length, lanes := j.runSize()
	if min(length, end-start)*lanes <= probe.LeastRoom {
		var buffers [2][probe.LeastRoom]uint64
		return j.doRuns(start, end, length, lanes, borrow.Slice(buffers[0][:]), borrow.Slice(buffers[1][:]))
	}
	var buffers [2][probe.MaxRunWords]uint64
	return j.doRuns(start, end, length, lanes, borrow.Slice(buffers[0][:]), borrow.Slice(buffers[1][:]))
}

// doRuns hashes one run ahead of the run that it hands over, so that the target can
// prefetch. The two buffers take turns.
func (j *Job) doRuns(start, end, length, lanes int, current, next []uint64) (first error) {
	n := min(length, end-start)
	r := borrow.Pointer(&probe.Run{Hashes: current[:n*lanes], Lanes: lanes})
	j.Hasher.SumRun(r.Hashes, j.Keys, start, n)
	j.Target.Prefetch(j.Op, r)
	for n > 0 {
		following := min(length, end-start-n)
		if following > 0 {
			j.Hasher.SumRun(next[:following*lanes], j.Keys, start+n, following)
		}
		r.Hashes, r.Next, r.Out = current[:n*lanes], next, Answers(j.Op, j.Out, start, start+n)
		if err := j.Target.DoRun(j.Op, r); first == nil {
			first = err
		}
		start, n, current, next = start+n, following, next, current
	}
	return first
}
