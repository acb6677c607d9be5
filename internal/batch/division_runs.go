package batch

import (
	"sync"

	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/probe"
)

// runDivision shows every run to every part. It suits the partitioned layout, in
// which a key touches them all. A part's test-and-add answers whether the key's
// bits in that part were all set.
type runDivision struct {
	parts  []func(probe.Op, *probe.Run) // for the first workers; any others only hash
	shares []share
}

// share is what one worker has dealt in this round.
type share struct {
	hashes        []uint64 // whole runs, one after another
	length, lanes int      // of a full run
	keys          int
	out           []bool // each part's answers, one after another
	_             [128]byte
}

var runDivisions = sync.Pool{New: func() any { return new(runDivision) }}

func divideByRuns(workers int, parts []func(probe.Op, *probe.Run)) division {
	d := runDivisions.Get().(*runDivision)
	d.parts, d.shares = parts, resized(d.shares, workers)
	return d
}

func (d *runDivision) release() {
	d.parts = nil
	runDivisions.Put(d)
}

func (d *runDivision) deal(worker int, j *Job, start, end int) {
	s := &d.shares[worker]
	s.length, s.lanes = j.runSize()
	s.keys = end - start
	s.hashes = resized(s.hashes, s.keys*s.lanes+probe.MaxRunWords) // a probe may look a whole run ahead
	s.out = resized(s.out, s.keys*len(d.parts))
	for i := 0; i < s.keys; i += s.length {
		n := min(s.length, s.keys-i)
		j.Hasher.SumRun(s.hashes[i*s.lanes:][:n*s.lanes], j.Keys, start+i, n)
	}
}

func (d *runDivision) write(worker int, op probe.Op) {
	if worker >= len(d.parts) {
		return
	}
	for dealer := range d.shares {
		s := &d.shares[dealer]
		for i := 0; i < s.keys; i += s.length {
			end := min(i+s.length, s.keys)
			d.parts[worker](op, borrow.Pointer(&probe.Run{
				Hashes: s.hashes[i*s.lanes : end*s.lanes], Lanes: s.lanes,
				Next: s.hashes[end*s.lanes:], Out: s.out[worker*s.keys:][i:end],
			}))
		}
	}
}

func (d *runDivision) collect(worker int, out []bool) {
	answers := d.shares[worker].out
	for answers = answers[copy(out, answers):]; len(answers) > 0; answers = answers[len(out):] {
		probe.KeepBoth(out, answers[:len(out)])
	}
}
