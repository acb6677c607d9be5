package ohbf

import (
	"bytes"
	"runtime"
	"unsafe"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/partitioned"
)

// AddMany adds the keys.
func (f *Filter) AddMany(keys Keys) { f.onBatch(opAdd, &keys.batch, nil) }

// ContainsMany sets out[i] to what [Filter.Contains] returns for key i.
// It panics if out is shorter than the batch.
func (f *Filter) ContainsMany(keys Keys, out []bool) { f.onBatch(opContains, &keys.batch, out) }

// TestAndAddMany sets out[i] to what [Filter.TestAndAdd] returns for key i,
// taking the keys in order: the second of two equal keys was there already.
// It panics if out is shorter than the batch.
func (f *Filter) TestAndAddMany(keys Keys, out []bool) { f.onBatch(opTestAndAdd, &keys.batch, out) }

func (f *Filter) onBatch(op operation, batch *keys.Batch, out []bool) {
	if f.open(); batch.N == 0 {
		return
	}
	f.expect(batch.Kind == keys.Hashes)
	if op != opAdd && len(out) < batch.N {
		panic(invalid("out has room for %d answers, and there are %d keys", len(out), batch.N))
	}
	if f.blocked != nil {
		f.blockedBatch(op, batch, out)
	} else {
		f.partitionedBatch(op, batch, out)
	}
	switch op {
	case opAdd:
		f.tally.add(uint64(batch.N))
	case opTestAndAdd:
		answers := unsafe.Slice((*byte)(unsafe.Pointer(&out[0])), batch.N)
		f.tally.add(uint64(bytes.Count(answers, []byte{0})))
	}
	runtime.KeepAlive(f)
}

// blockedBatch hashes one run ahead of the run that it probes, so that the
// kernels can prefetch.
func (f *Filter) blockedBatch(op operation, batch *keys.Batch, out []bool) {
	var buffers [2]blocked.Hashes
	current, next := &buffers[0], &buffers[1]
	hashes := f.hashRun(current[:], 1, batch, 0)
	f.blocked.Prefetch(hashes)
	for start := 0; len(hashes) > 0; current, next = next, current {
		end := start + len(hashes)
		following := f.hashRun(next[:], 1, batch, end)
		switch shared := f.locks != nil; {
		case op == opAdd && shared:
			f.blocked.AddManyAtomic(hashes, next)
		case op == opAdd:
			f.blocked.AddMany(hashes, next)
		case op == opContains:
			f.blocked.ContainsMany(hashes, next, out[start:end])
		case shared:
			f.blocked.ContainsMany(hashes, next, out[start:end])
			f.addAbsent(hashes, 1, out[start:end])
		default:
			f.blocked.TestAndAddMany(hashes, next, out[start:end])
		}
		start, hashes = end, following
	}
}

func (f *Filter) partitionedBatch(op operation, batch *keys.Batch, out []bool) {
	var buffer [4 * partitioned.Run]uint64
	lanes := 1
	if f.blake != nil {
		lanes = f.blake.Lanes()
	} else if batch.Kind == keys.Hashes {
		lanes = batch.Width
	}
	run := min(partitioned.Run, len(buffer)/lanes&^15) // whole vectors
	for start := 0; start < batch.N; start += run {
		hashes := f.hashRun(buffer[:run*lanes], lanes, batch, start)
		end := min(start+run, batch.N)
		switch shared := f.locks != nil; {
		case op == opAdd && shared:
			f.partitioned.AddManyAtomic(hashes, lanes)
		case op == opAdd:
			f.partitioned.AddMany(hashes, lanes)
		case op == opContains:
			f.partitioned.ContainsMany(hashes, lanes, out[start:end])
		case shared:
			f.partitioned.ContainsMany(hashes, lanes, out[start:end])
			f.addAbsent(hashes, lanes, out[start:end])
		default:
			f.partitioned.TestAndAddMany(hashes, lanes, out[start:end])
		}
	}
}

// hashRun hashes as many keys, from start on, as buffer holds. It returns the
// part that it filled: for n keys, lane j of key i is at j*n+i.
func (f *Filter) hashRun(buffer []uint64, lanes int, batch *keys.Batch, start int) []uint64 {
	n := len(buffer)
	if lanes > 1 {
		n /= lanes
	}
	n = min(n, batch.N-start)
	hashes := buffer[:n*lanes]
	switch {
	case n == 0:
	case f.shape.hash == XXH3:
		f.xxh.SumMany(hashes, batch, start)
	case f.shape.hash == BLAKE2b:
		f.blake.SumMany(hashes, batch, start, n)
	case batch.Width == 1:
		copy(hashes, batch.Words[start:])
	default:
		for i := range n {
			for j, lane := range batch.Words[(start+i)*batch.Width:][:lanes] {
				hashes[j*n+i] = lane
			}
		}
	}
	return hashes
}

// addAbsent finishes a concurrent test-and-add: a key that a lookup found needs
// nothing more, and each of the others is settled under its lock.
func (f *Filter) addAbsent(hashes []uint64, lanes int, present []bool) {
	var hash [maxLanes]uint64
	for i := range present {
		if !present[i] {
			for j := range lanes {
				hash[j] = hashes[j*len(present)+i]
			}
			present[i] = f.addIfAbsent(hash[:lanes])
		}
	}
}
