package engine

import "sync"

// runDivision shows every run to every part. It suits the partitioned layout, in
// which a key touches them all. A part's test-and-add answers whether the key's
// bits in that part were all set.
type runDivision struct {
	parts  []runWriter // for the first workers; any others only hash
	shares []share
}

// share is what one worker has dealt in this round.
type share struct {
	hashes        []uint64 // whole runs, one after another
	length, lanes int      // of a full run
	keys          int
	now           uint64
	out           []bool // each part's answers, one after another
	_             [128]byte
}

var runDivisions = sync.Pool{New: func() any { return new(runDivision) }}

func divideByRuns(workers int, parts []runWriter) division {
	d := runDivisions.Get().(*runDivision)
	d.parts, d.shares = parts, resized(d.shares, workers)
	return d
}

// hashOnly has all the workers hash the keys of a write, and one of them probe.
func hashOnly(p probe, op Operation, workers int) division {
	if op == Contains {
		return nil
	}
	return divideByRuns(workers, []runWriter{p})
}

func (d *runDivision) release() {
	d.parts = nil
	runDivisions.Put(d)
}

func (d *runDivision) deal(worker int, j *job, start, end int) {
	s := &d.shares[worker]
	s.length, s.lanes = j.runSize()
	s.keys, s.now = end-start, j.now
	s.hashes = resized(s.hashes, s.keys*s.lanes+largeBuffer) // a probe may look a whole run ahead
	s.out = resized(s.out, s.keys*len(d.parts))
	for i := 0; i < s.keys; i += s.length {
		n := min(s.length, s.keys-i)
		j.hasher.sumRun(s.hashes[i*s.lanes:][:n*s.lanes], j.batch, start+i, n)
	}
}

func (d *runDivision) write(worker int, op Operation) {
	if worker >= len(d.parts) {
		return
	}
	for dealer := range d.shares {
		s := &d.shares[dealer]
		for i := 0; i < s.keys; i += s.length {
			end := min(i+s.length, s.keys)
			op.write(d.parts[worker], borrow(&run{
				hashes: s.hashes[i*s.lanes : end*s.lanes], lanes: s.lanes, now: s.now,
				next: s.hashes[end*s.lanes:], out: s.out[worker*s.keys:][i:end],
			}))
		}
	}
}

func (d *runDivision) collect(worker int, out []bool) {
	answers := d.shares[worker].out
	for answers = answers[copy(out, answers):]; len(answers) > 0; answers = answers[len(out):] {
		for i, present := range answers[:len(out)] {
			out[i] = out[i] && present
		}
	}
}
