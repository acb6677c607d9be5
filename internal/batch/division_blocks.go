package batch

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/probe"
)

// blockedDivision gives each worker a range of blocks. A key has one block, and so
// one worker.
type blockedDivision struct {
	probe   *probe.Array
	dealers []dealer
}

// dealer is what one worker has dealt in this round.
type dealer struct {
	hashes []uint64 // of its share, in order, if the operation has answers
	hands  []hand   // for each worker
	_      [128]byte
}

// hand is the hashes that one worker has dealt to another, and their answers.
type hand struct {
	hashes []uint64
	out    []bool
	_      [128]byte // keeps the workers' hands off each other's cache lines
}

var blockedDivisions = sync.Pool{New: func() any { return new(blockedDivision) }}

func divideByBlocks(workers int, p *probe.Array) division {
	d := blockedDivisions.Get().(*blockedDivision)
	d.probe, d.dealers = p, resized(d.dealers, workers)
	for i := range d.dealers {
		d.dealers[i].hands = resized(d.dealers[i].hands, workers)
	}
	return d
}

func (d *blockedDivision) release() {
	d.probe = nil
	blockedDivisions.Put(d)
}

// ownerOf returns a function from a hash to the worker that owns its block.
func (d *blockedDivision) ownerOf() func(hash uint64) uint64 {
	blocks := d.probe.Blocks
	scale := uint64(len(d.dealers)) << 40 / blocks // rounded down, so that the last block has a worker
	return func(hash uint64) uint64 {
		block, _ := bits.Mul64(hash, blocks)
		return block * scale >> 40
	}
}

func (d *blockedDivision) deal(worker int, j *Job, start, end int) {
	me, owner := &d.dealers[worker], d.ownerOf()
	me.hashes = resized(me.hashes, end-start)
	hands := me.hands
	for i := range hands {
		hands[i].hashes = hands[i].hashes[:0]
	}
	for run := range slices.Chunk(me.hashes, probe.LeastRoom) {
		if !j.Op.Answers() { // nothing will be collected, so every run can reuse the same few cache lines
			run = me.hashes[:len(run)]
		}
		j.Hasher.SumRun(run, j.Keys, start, len(run))
		start += len(run)
		for _, hash := range run {
			to := &hands[owner(hash)]
			to.hashes = append(to.hashes, hash)
		}
	}
	for i := range hands {
		hands[i].hashes = slices.Grow(hands[i].hashes, probe.LeastRoom) // a probe looks a whole run ahead
		hands[i].out = resized(hands[i].out, len(hands[i].hashes))
	}
}

func (d *blockedDivision) write(worker int, op probe.Op) {
	for i := range d.dealers {
		h := &d.dealers[i].hands[worker]
		for start, end := 0, 0; start < len(h.hashes); start = end {
			end = min(start+probe.LeastRoom, len(h.hashes))
			r := borrow.Pointer(&probe.Run{Hashes: h.hashes[start:end], Lanes: 1, Next: h.hashes[end : end+probe.LeastRoom], Out: h.out[start:end]})
			if start == 0 {
				d.probe.Prefetch(op, r)
			}
			d.probe.DoRun(op, r)
		}
	}
}

func (d *blockedDivision) collect(worker int, out []bool) {
	me, owner := &d.dealers[worker], d.ownerOf()
	var taken [MaxThreads]int
	for i, hash := range me.hashes {
		from := owner(hash)
		out[i] = me.hands[from].out[taken[from]]
		taken[from]++
	}
}
