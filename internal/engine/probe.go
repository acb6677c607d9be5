package engine

import (
	"github.com/ohbf/ohbf/internal/bitarray"
)

// probe turns hashes into positions, and reads and writes them. Its methods must
// not keep their arguments: see borrow.
type probe interface {
	add(hash []uint64)
	contains(hash []uint64) bool
	testAndAdd(hash []uint64) bool

	// runLimits returns the most hashes in a run, and the most lanes of a hash
	// that the probe uses.
	runLimits() (hashes, lanes int)
	// beginRuns comes before the first run of a batch, so that the probe can start
	// fetching its memory. Each run then names the next.
	beginRuns(first *run)
	containsRun(r *run)
	runWriter
	// divide says how several workers can do an operation together. It returns nil
	// if they can simply split the keys between them.
	divide(op Operation, workers int) division

	// locate returns the hash's block, and its position within each partition.
	locate(hash []uint64) (block uint64, positions []uint64)
	// currentRate returns the chance that a random hash finds all its bits set.
	currentRate() float64
	// hasStrayBits reports whether a stretch of the array, in whole cache lines, has
	// bits set between the partitions.
	hasStrayBits(stretch bitarray.Words) bool
}

type runWriter interface {
	addRun(r *run)
	testAndAddRun(r *run)
}

// run is the part of a batch that a probe takes at once.
type run struct {
	hashes []uint64 // of n keys, with lane j of key i at j*n+i
	lanes  int
	next   []uint64 // the whole buffer that holds the next run's hashes, to prefetch by
	out    []bool   // n answers; nil for an add
	now    uint64   // the tick at which the batch began, on an expiring filter
}

// settleAbsent replaces each false answer by what settle says of that key's hash.
func (r *run) settleAbsent(out []bool, settle func(hash []uint64) bool) {
	var room [MaxLanes]uint64
	hash := borrowSlice(room[:r.lanes])
	for i, present := range out {
		if !present {
			for j := range hash {
				hash[j] = r.hashes[j*len(out)+i]
			}
			out[i] = settle(hash)
		}
	}
}

// arrayProbe is a layout's probe, for one writer at a time. Its atomic methods
// let concurrentProbe make one for many.
type arrayProbe interface {
	probe
	addAtomic(hash []uint64)
	addRunAtomic(r *run)
}

// concurrentProbe lets any number of threads write.
type concurrentProbe struct {
	arrayProbe
	locks keyLocks
}

func (p *concurrentProbe) add(hash []uint64) { p.addAtomic(hash) }

func (p *concurrentProbe) addRun(r *run) { p.addRunAtomic(r) }

func (p *concurrentProbe) testAndAdd(hash []uint64) bool {
	return p.contains(hash) || p.addIfAbsent(hash)
}

// testAndAddRun looks every key up first, since one that is found needs no lock.
func (p *concurrentProbe) testAndAddRun(r *run) {
	p.containsRun(r)
	r.settleAbsent(r.out, p.addIfAbsent)
}

// divide leaves the probing of a test-and-add to one worker, since it goes in order.
func (p *concurrentProbe) divide(op Operation, workers int) division {
	if op == Add {
		return nil
	}
	return hashOnly(p, op, workers)
}

// addIfAbsent looks again under the key's lock, and reports what it found.
func (p *concurrentProbe) addIfAbsent(hash []uint64) (present bool) {
	defer p.locks.acquire(hash[0]).Release()
	if present = p.contains(hash); !present {
		p.addAtomic(hash)
	}
	return present
}
