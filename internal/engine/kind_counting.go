package engine

import (
	"runtime"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/keys"
)

// countingProbe counts, in each cell, the adds that no remove has undone.
type countingProbe struct{ cellProbe }

func (p *countingProbe) has(own []uint64) bool { return p.cells.AllIn(own, cells.NonZero) }

func (p *countingProbe) increment(own []uint64) {
	if p.locks.needed() {
		p.cells.IncrementAtomic(own)
	} else {
		p.cells.Increment(own)
	}
}

// testAndIncrement counts a key that it finds too, so that removes pair with adds.
func (p *countingProbe) testAndIncrement(hash uint64, own []uint64) (present bool) {
	if present = p.has(own); !present && p.locks.needed() {
		defer p.locks.acquire(hash).Release()
		present = p.has(own)
	}
	p.increment(own)
	return present
}

// decrement takes the key's lock, so that racing removes undo one add only once.
func (p *countingProbe) decrement(hash uint64, own []uint64) (present bool) {
	switch {
	case !p.has(own):
		return false
	case !p.locks.needed():
		p.cells.Decrement(own)
		return true
	}
	defer p.locks.acquire(hash).Release()
	if present = p.has(own); present {
		p.cells.DecrementAtomic(own)
	}
	return present
}

func (p *countingProbe) add(hash []uint64) { p.increment(p.cellsOf(new(keyCells), hash)) }

func (p *countingProbe) contains(hash []uint64) bool {
	return p.reader.allIn(p.cells, hash, cells.NonZero)
}

func (p *countingProbe) testAndAdd(hash []uint64) bool {
	return p.testAndIncrement(hash[0], p.cellsOf(new(keyCells), hash))
}

func (p *countingProbe) addRun(r *run) { p.eachKey(r, func(_ int, own []uint64) { p.increment(own) }) }

func (p *countingProbe) containsRun(r *run) { p.reader.allInRun(p.cells, r, cells.NonZero) }

func (p *countingProbe) testAndAddRun(r *run) {
	p.eachKey(r, func(i int, own []uint64) { r.out[i] = p.testAndIncrement(r.hashes[i], own) })
}

func (p *countingProbe) removeRun(r *run) {
	p.eachKey(r, func(i int, own []uint64) { r.out[i] = p.decrement(r.hashes[i], own) })
}

func (p *countingProbe) divide(op Operation, workers int) division { return hashOnly(p, op, workers) }

// mustCount panics unless keys can be removed from the filter.
func (f *Filter) mustCount() *countingProbe {
	f.mustBeOpen()
	p, counts := f.probe.(*countingProbe)
	if !counts {
		panic(f.lacks("remove keys", "make a counting filter"))
	}
	f.mustBeWritable()
	return p
}

// Remove undoes one add of a key. It reports false, and changes nothing, if the
// key is certainly absent.
func (f *Filter) Remove(key []byte) bool {
	var room digest
	return f.remove(f.hashOf(&room, key))
}

// RemoveUint64 is Remove for an integer.
func (f *Filter) RemoveUint64(key uint64) bool {
	bytes := keys.Integer(key)
	return f.Remove(bytes[:])
}

// RemoveHash is Remove for an external hash.
func (f *Filter) RemoveHash(lanes []uint64) bool { return f.remove(f.given(lanes)) }

func (f *Filter) remove(hash []uint64) bool {
	p := f.mustCount()
	present := p.decrement(hash[0], p.cellsOf(new(keyCells), hash))
	if present {
		f.count(-1)
	}
	runtime.KeepAlive(f)
	return present
}
