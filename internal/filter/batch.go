package filter

import (
	"cmp"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// Apply does an operation on each key of a batch, as a loop of calls to Do would. It sets out[i]
// to the answer for key i, if the operation has answers, and returns the first error.
func (f *Filter) Apply(op probe.Op, list *keys.Batch, out []bool) error {
	if f.mustAllow(op); list.N == 0 {
		return nil
	} else if f.changes(list) {
		return f.ApplyCall(&Call{Op: op, Out: out}, list)
	}
	f.mustTake(list.Kind == keys.Hashes)
	if op.Answers() && len(out) < list.N {
		panic(errs.Invalid("out has room for %d answers, and there are %d keys", len(out), list.N))
	}
	j := batch.Job{Op: op, Hasher: f.hasher, Target: (*runTaker)(f), Keys: borrow.Pointer(list), Out: borrow.Slice(out)}
	var err error
	if list.Kind == keys.Encoded {
		err = f.applyToColumn(&j)
	} else {
		err = f.apply(&j, int(f.threads))
	}
	f.MustBeOpen()
	return err
}

func (f *Filter) applyToColumn(j *batch.Job) error {
	column, err := hashing.ForColumn(f.hasher, j.Keys)
	if err != nil {
		panic(err)
	}
	defer column.Release()
	threads := int(f.threads)
	if column.ServesOneWorker() {
		threads = 1
	}
	if j.Hasher = borrow.Pointer(&column); j.Workers(threads, j.Keys.N) > 1 {
		j.Hasher = new(column) // other goroutines must not see this stack
	}
	return f.apply(j, threads)
}

// apply does a whole job, on at most this many cores.
func (f *Filter) apply(j *batch.Job, threads int) error {
	start, end := 0, j.Keys.N
	workers := j.Workers(threads, end)
	if workers == 1 {
		return f.applyAlone(j)
	}
	j.Keys = new(*j.Keys) // the original is on the caller's stack, and the job is about to leave it
	if j.Op == probe.Contains {
		return j.DoInAnyOrder(start, end, workers)
	}
	var first error
	for done := -1; done != 0 && f.traits.Kind.OnlyGains(); start += done {
		var err error
		done, err = f.applyFreely(j, start, threads)
		first = cmp.Or(first, err)
	}
	if workers = j.Workers(threads, end-start); workers > 1 {
		return cmp.Or(first, j.DoInOrder(start, end, workers))
	} else if start < end {
		return cmp.Or(first, j.Do(start, end))
	}
	return first
}

// applyAlone does a whole job on one core. With one block a key, a run is so quick that the
// filter's checks around it would show, so it makes them once for a long stretch of keys.
func (f *Filter) applyAlone(j *batch.Job) error {
	const fewest = 4 * probe.LeastRoom
	start, end := 0, j.Keys.N
	_, quick := f.first.OneBlock()
	quick = quick && f.traits.Growth != shape.Strict // whose hashes can be wider than the array takes
	if quick && (j.Op == probe.Contains || f.writers.Access != stage.Together) {
		for done := fewest; min(done, end-start) >= fewest; start += done {
			done = f.applyToFirst(*j, start)
		}
	}
	if start == end {
		return nil
	}
	return j.Do(start, end)
}

// applyToFirst does the keys from start on, as far as the first stage alone can, and returns how many.
func (f *Filter) applyToFirst(j batch.Job, start int) (n int) {
	if j.Op != probe.Contains {
		turn := f.writers.Begin()
		defer turn.End()
		n = int(min(uint64(j.Keys.N-start), f.freeAdds(false, 0), batch.ShareSize))
	} else if f.Timeless() != nil {
		n = j.Keys.N - start
	}
	if n == 0 {
		return 0
	}
	j.Target = (*firstTaker)(f)
	_ = j.Do(start, start+n)
	return n
}

// firstTaker is a filter's first stage as the target of a batch. It gives no errors. It counts
// each run, since a copy or a fork that has the run's bits must have its len too.
type firstTaker Filter

func (t *firstTaker) RunLimits() (hashes, lanes int)         { return t.first.RunLimits() }
func (t *firstTaker) Prefetch(op probe.Op, first *probe.Run) { t.first.Array.Prefetch(op, first) }

func (t *firstTaker) DoRun(op probe.Op, r *probe.Run) error {
	if t.first.Array.DoRun(op, r); op != probe.Contains {
		(*Filter)(t).countRun(t.tally.Own(), op, r)
	}
	return nil
}

// mostInATurn bounds the keys that a large batch writes while other writers wait.
const mostInATurn = 512 * batch.ShareSize

// applyFreely has several workers write the keys from start on, as far as they all go to the
// first stage whatever their order. It returns how many those were, or 0 if too few to share.
func (f *Filter) applyFreely(j *batch.Job, start, threads int) (n int, err error) {
	together := f.writers.Access == stage.Together
	if together && j.Op != probe.Add || !together && !batch.CanDivide(&f.first.Array) {
		return 0, nil
	}
	if !together {
		turn := f.writers.Begin()
		defer turn.End()
	}
	n = int(min(uint64(j.Keys.N-start), f.freeAdds(false, 0), mostInATurn))
	workers := j.Workers(threads, n)
	switch {
	case workers == 1:
		return 0, nil
	case together:
		return n, j.DoInAnyOrder(start, start+n, workers)
	}
	f.tally.Count(f.tally.Own(), n) // first, since a copy or a fork that has these bits must have their len too
	j.DoDivided(start, start+n, workers, &f.first.Array)
	f.tally.Count(f.tally.Own(), f.counted(j.Op, n, probe.CountAbsent(batch.Answers(j.Op, j.Out, start, start+n)))-n)
	return n, nil
}

// runTaker is a filter as the target of a batch.
type runTaker Filter

// RunLimits suits the first stage. The later stages of a filter with strict growth may use more
// of a hash than its first does.
func (t *runTaker) RunLimits() (hashes, lanes int) {
	hashes, lanes = t.first.RunLimits()
	if t.attached.Load() != nil {
		hashes = min(hashes, probe.LeastRoom)
	}
	if t.traits.Growth == shape.Strict {
		lanes = keys.MaxLanes
	}
	return hashes, lanes
}

func (t *runTaker) Prefetch(op probe.Op, first *probe.Run) {
	stages, _ := (*Filter)(t).stages() // the runs meet the same error
	if len(stages) > 1 {               // a write starts with a search
		op = probe.Contains
	}
	for _, s := range stages {
		s.Prefetch(op, first)
	}
}

func (t *runTaker) DoRun(op probe.Op, r *probe.Run) error {
	f := (*Filter)(t)
	if r.Now = f.now(); op == probe.Contains {
		return f.containsRun(r)
	}
	return f.writeRun(op, r)
}

// ApplySplit is ApplyCall for the keys of a splitter, which it uses up. They must lie
// outside Go's stacks.
func (f *Filter) ApplySplit(c *Call, splitter *keys.Splitter, reading keys.Reading) error {
	op, out := c.Op, c.Out
	switch n := splitter.Left(); {
	case f.formats() || c.Counts:
		return f.applySplitTexts(c, splitter, reading)
	case n == 0:
		return f.Apply(op, &keys.Batch{}, nil) // for its checks
	case n <= 32: // clearing a larger list would take longer than these keys do
		var room [32]string
		return f.applyLists(op, splitter, room[:], out)
	case f.threads > 1 && n >= 2*batch.ShareSize:
		return f.applyLists(op, splitter, make([]string, min(n, 8*batch.ShareSize)), out)
	}
	var room [1024]string
	return f.applyLists(op, splitter, room[:], out)
}

func (f *Filter) applyLists(op probe.Op, splitter *keys.Splitter, room []string, out []bool) (first error) {
	for done := 0; splitter.Left() > 0; {
		list := splitter.Next(room)
		err := f.Apply(op, &keys.Batch{Kind: keys.Strings, N: len(list), Strings: list}, batch.Answers(op, out, done, done+len(list)))
		first, done = cmp.Or(first, err), done+len(list)
	}
	return first
}
