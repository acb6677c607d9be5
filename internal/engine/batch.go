package engine

import (
	"bytes"
	"runtime"
	"unsafe"

	"github.com/ohbf/ohbf/internal/keys"
)

// Operation is what a batch does with each key.
type Operation uint8

// The operations.
const (
	Add Operation = iota
	Contains
	TestAndAdd
	Remove
)

// Answers reports whether the operation gives an answer for each key.
func (op Operation) Answers() bool { return op != Add }

// apply probes a run.
func (op Operation) apply(p probe, r *run) {
	if op == Contains {
		p.containsRun(r)
	} else {
		op.write(p, r)
	}
}

// write is apply for the operations that write.
func (op Operation) write(p runWriter, r *run) {
	switch op {
	case Add:
		p.addRun(r)
	case Remove:
		p.(*countingProbe).removeRun(r)
	default:
		p.testAndAddRun(r)
	}
}

// counted returns what an operation on n keys, with these answers, adds to the len.
// In a counting filter a test-and-add counts every key, since a remove undoes any.
func (f *Filter) counted(op Operation, n int, out []bool) int {
	switch {
	case op == Contains:
		return 0
	case op == Remove:
		return countFalse(out[:n]) - n
	case op == Add || f.traits.Kind == Counting:
		return n
	}
	return countFalse(out[:n])
}

// count adds n, which may be negative, to the len.
func (f *Filter) count(n int) { f.tally.add(uint64(n)) }

func countFalse(answers []bool) int {
	return bytes.Count(unsafe.Slice((*byte)(unsafe.Pointer(&answers[0])), len(answers)), []byte{0})
}

// answersIn views words as answers.
func answersIn(words []uint64) []bool {
	return unsafe.Slice((*bool)(unsafe.Pointer(&words[0])), 8*len(words))
}

// answersFor returns the part of out that belongs to the keys from start up to end.
func (op Operation) answersFor(out []bool, start, end int) []bool {
	if !op.Answers() {
		return nil
	}
	return out[start:end]
}

// Apply does an operation on each key of a batch, as a loop of single calls
// would. It sets out[i] to the answer for key i, if the operation has answers.
func (f *Filter) Apply(op Operation, batch *keys.Batch, out []bool) {
	if f.mustBeOpen(); op == Remove {
		f.mustCount()
	} else if op != Contains {
		f.mustBeWritable()
	}
	if batch.N == 0 {
		return
	}
	if batch.Kind == keys.Hashes {
		f.mustTake(takesHashes)
	} else {
		f.mustTake(takesKeys)
	}
	if op.Answers() && len(out) < batch.N {
		panic(invalid("out has room for %d answers, and there are %d keys", len(out), batch.N))
	}
	j := job{op: op, hasher: f.hasher, probe: f.probe, batch: borrow(batch), out: borrowSlice(out)}
	if p, expires := f.probe.(*expiringProbe); expires {
		j.now = p.moment(op)
	}
	if batch.Kind == keys.Encoded {
		j.doColumn(int(f.threads))
	} else {
		j.do(int(f.threads))
	}
	if counted := f.counted(op, batch.N, out); counted != 0 {
		f.count(counted)
	}
	runtime.KeepAlive(f)
}

// ApplySplit is Apply for the keys of a splitter, which it uses up. They must lie
// outside Go's stacks.
func (f *Filter) ApplySplit(op Operation, splitter *keys.Splitter, out []bool) {
	switch n := splitter.Left(); {
	case n == 0:
		f.Apply(op, &keys.Batch{}, nil) // for its checks
	case n <= 32: // clearing a larger list would take longer than these keys do
		var room [32]string
		f.applyLists(op, splitter, room[:], out)
	case f.threads > 1 && n >= 2*shareSize:
		f.applyLists(op, splitter, make([]string, min(n, 8*shareSize)), out)
	default:
		var room [1024]string
		f.applyLists(op, splitter, room[:], out)
	}
}

func (f *Filter) applyLists(op Operation, splitter *keys.Splitter, room []string, out []bool) {
	for done := 0; splitter.Left() > 0; {
		list := splitter.Next(room)
		f.Apply(op, &keys.Batch{Kind: keys.Strings, N: len(list), Strings: list}, op.answersFor(out, done, done+len(list)))
		done += len(list)
	}
}

// job is one operation on one batch.
type job struct {
	op     Operation
	hasher hasher
	probe  probe
	batch  *keys.Batch
	out    []bool
	now    uint64 // the tick at which the batch began, on an expiring filter
}

// do does the whole job, on at most this many cores.
func (j *job) do(threads int) {
	if workers := j.workers(threads); workers > 1 {
		j.batch = new(*j.batch) // the original is on the caller's stack, and the job is about to leave it
		j.doInParallel(workers)
	} else {
		j.doRange(0, j.batch.N)
	}
}

// The sizes of the buffers that hold a run's hashes, in words. Go clears a
// buffer before use, so the small one serves wherever it can.
const (
	smallBuffer = 128
	largeBuffer = 1024
)

// runSize returns the keys in a full run, and the lanes in each hash.
func (j *job) runSize() (length, lanes int) {
	length, lanes = j.probe.runLimits()
	if lanes = min(lanes, j.hasher.lanes(j.batch)); lanes > 1 {
		length = min(length, largeBuffer/lanes&^15) // a whole number of vectors
	}
	return length, lanes
}

// doRange does the keys from start up to end.
func (j *job) doRange(start, end int) {
	length, lanes := j.runSize()
	if min(length, end-start)*lanes <= smallBuffer {
		var buffers [2][smallBuffer]uint64
		j.doRuns(start, end, length, lanes, borrowSlice(buffers[0][:]), borrowSlice(buffers[1][:]))
		return
	}
	var buffers [2][largeBuffer]uint64
	j.doRuns(start, end, length, lanes, borrowSlice(buffers[0][:]), borrowSlice(buffers[1][:]))
}

// doRuns hashes one run ahead of the run that it probes, so that the probe can
// prefetch. The two buffers take turns.
func (j *job) doRuns(start, end, length, lanes int, current, next []uint64) {
	n := min(length, end-start)
	r := borrow(&run{hashes: current[:n*lanes], lanes: lanes, now: j.now})
	j.hasher.sumRun(r.hashes, j.batch, start, n)
	j.probe.beginRuns(r)
	for n > 0 {
		following := min(length, end-start-n)
		if following > 0 {
			j.hasher.sumRun(next[:following*lanes], j.batch, start+n, following)
		}
		r.hashes, r.next, r.out = current[:n*lanes], next, j.op.answersFor(j.out, start, start+n)
		j.op.apply(j.probe, r)
		start, n, current, next = start+n, following, next, current
	}
}
