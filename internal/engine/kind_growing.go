package engine

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// This file is what a growing filter does with its stages. chain.go is how it gets them.

func hasIn(stages []*Filter, hash []uint64) bool {
	for _, stage := range slices.Backward(stages) { // the newest has the most keys
		if stage.probe.contains(hash) {
			return true
		}
	}
	return false
}

func (c *chain) contains(hash []uint64) bool {
	stages, all := c.current()
	return !all || hasIn(stages, hash)
}

func (c *chain) add(hash []uint64) { c.testAndAdd(hash) }

func (c *chain) testAndAdd(hash []uint64) bool {
	stages, _ := c.current()
	return hasIn(stages, hash) || c.addIfAbsent(hash, len(stages))
}

// addIfAbsent adds a key that was not in the first so many stages a moment ago.
func (c *chain) addIfAbsent(hash []uint64, searched int) (present bool) {
	newest := c.withRoom() // before the lock, since growing can be slow
	from := searched - 1   // the one writer may have added to that stage since
	if c.locks.needed() {
		defer c.locks.acquire(hash[0]).Release()
		from = 0
	}
	stages, all := c.current()
	if hasIn(stages[min(from, len(stages)):], hash) {
		return true
	}
	newest.probe.add(hash)
	c.countIn(newest)
	return !all
}

func (c *chain) runLimits() (hashes, lanes int) { return blocked.Run, MaxLanes }

// forStage returns the run with only the lanes that a stage uses.
func (r *run) forStage(stage *Filter, out []bool) run {
	_, lanes := stage.probe.runLimits()
	lanes = min(lanes, r.lanes)
	return run{hashes: r.hashes[:len(r.hashes)/r.lanes*lanes], lanes: lanes, next: r.next, out: out}
}

func (c *chain) beginRuns(first *run) {
	stages, _ := c.current()
	for _, stage := range stages {
		own := first.forStage(stage, nil)
		stage.probe.beginRuns(borrow(&own))
	}
}

// search sets out[i] to whether any of the stages has key i.
func search(stages []*Filter, r *run, out []bool) {
	var found, inStage [blocked.Run / 8]uint64 // answers, eight to a word
	for _, stage := range stages {
		own := r.forStage(stage, answersIn(inStage[:])[:len(out)])
		stage.probe.containsRun(borrow(&own))
		for i := range found {
			found[i] |= inStage[i]
		}
	}
	copy(out, answersIn(found[:]))
}

func (c *chain) containsRun(r *run) {
	stages, all := c.current()
	search(stages, r, r.out)
	for i := 0; !all && i < len(r.out); i++ {
		r.out[i] = true
	}
}

func (c *chain) addRun(r *run) {
	var out [blocked.Run]bool
	c.addAbsent(r, out[:len(r.hashes)/r.lanes])
}

func (c *chain) testAndAddRun(r *run) { c.addAbsent(r, r.out) }

func (c *chain) addAbsent(r *run, out []bool) {
	stages, _ := c.current()
	search(stages, r, out)
	if !c.addAbsentTogether(stages, r, out) {
		r.settleAbsent(out, func(hash []uint64) bool { return c.addIfAbsent(hash, len(stages)) })
	}
}

// addAbsentTogether gives the keys that no stage had to the newest as one run, which is
// several times faster than one at a time. It declines if there are other writers, or if
// that stage could fill up meanwhile.
func (c *chain) addAbsentTogether(stages []*Filter, r *run, out []bool) (done bool) {
	const mostLanes = len(digest{})
	newest := stages[len(stages)-1]
	own, filled := r.forStage(newest, nil), atomic.LoadUint64(newest.tally.first)
	if c.locks.needed() || own.lanes > mostLanes || filled+uint64(len(out)) > stageCapacity(c.traits.Capacity, len(stages)-1) {
		return false
	}
	var list [blocked.Run + 1]uint8
	n := 0
	for i, present := range out {
		if list[n] = uint8(i); !present {
			n++
		}
	}
	if n == 0 {
		return true
	}
	var hashes [blocked.Run * mostLanes]uint64
	var repeated [blocked.Run]bool
	for lane := range own.lanes {
		from, to := r.hashes[lane*len(out):], hashes[lane*n:]
		for j, i := range list[:n] {
			to[j] = from[i]
		}
	}
	own.hashes, own.out = borrowSlice(hashes[:n*own.lanes]), borrowSlice(repeated[:n])
	newest.probe.testAndAddRun(borrow(&own))
	var added uint64
	for j, i := range list[:n] {
		if out[i] = repeated[j]; !repeated[j] {
			added++
		}
	}
	relaxed.Add(newest.tally.first, added)
	return true
}

func (c *chain) divide(op Operation, workers int) division { return hashOnly(c, op, workers) }

// locate answers for the first stage, which is the one that Shape describes.
func (c *chain) locate(hash []uint64) (uint64, []uint64) { return c.stages()[0].probe.locate(hash) }

func (c *chain) hasStrayBits(bitarray.Words) bool { return false }

// combinedRate returns the chance of a false positive in any stage. It allows for
// keys with equal hashes, since nothing bounds how many keys a chain takes.
func (c *chain) combinedRate(rateOf func(stage *Filter) float64) (rate float64) {
	var keys float64
	for _, stage := range c.stages() {
		rate += (1 - rate) * rateOf(stage)
		keys += float64(stage.Len())
	}
	return rate + (1-rate)*math.Min(1, c.first.hash.collisionRate(keys))
}

func (c *chain) currentRate() float64 { return c.combinedRate((*Filter).CurrentFPRate) }

func (c *chain) expectedRate(*Filter) float64 { return c.combinedRate((*Filter).ExpectedFPRate) }

func (c *chain) fill(*Filter) (set, all uint64) {
	for _, stage := range c.stages() {
		stageSet, stageAll := stage.contents.fill(stage)
		set, all = set+stageSet, all+stageAll
	}
	return set, all
}

func (c *chain) approxCount(*Filter) (count float64) {
	for _, stage := range c.stages() {
		count += stage.ApproxCount()
	}
	return count
}

func (c *chain) equal(_, other *Filter) bool {
	defer runtime.KeepAlive(other)
	return slices.EqualFunc(c.stages(), other.stages(), (*Filter).Equal)
}

func (c *chain) describe(d *Description) {
	for _, stage := range c.stages() {
		d.addStage(stage.shape)
	}
}
