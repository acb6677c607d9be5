package partitioned

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/prefetch"
)

// A batch goes one partition at a time: it reduces every hash by that size,
// prefetches the cache lines, and then probes. Partitions share no bits, so this
// gives the answers that going key by key would. For n hashes, lane j of hash i
// is hashes[j*n+i], which is how fastmod takes them.

// Run is the most hashes that one call takes.
const Run = 256

// fewHashes is the size below which a batch is quicker one hash at a time.
const fewHashes = 24

// vectorsTake reports whether a batch may use the vector table. Its kernels do
// not prefetch. They also probe every partition, so they cannot serve tables that
// have been cut down to some of them.
func (a *Array) vectorsTake(lanes int) bool {
	return !a.uncached && a.vectors.take(lanes) && a.vectors.parts == len(a.parts)
}

// keyByKey reports whether a batch of n hashes should go one hash at a time.
func (a *Array) keyByKey(lanes, n int) bool { return 0 < n && n < fewHashes && a.vectorsTake(lanes) }

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, lanes int) {
	if a.uncached {
		a.addUncached(hashes, lanes)
		return
	}
	n := len(hashes) / lanes
	if a.keyByKey(lanes, n) {
		a.vectors.add(a.words, hashes, lanes, n)
		return
	}
	if a.addOverlapped(hashes, lanes, n) {
		return
	}
	var buffer [Run]uint64
	positions := buffer[:n]
	for _, p := range a.parts {
		p.size.ModWideMany(positions, hashes, lanes)
		a.set(p.start, positions)
	}
}

// AddManyAtomic is AddMany for an array that has other writers.
func (a *Array) AddManyAtomic(hashes []uint64, lanes int) {
	var buffer [Run]uint64
	positions, words := buffer[:len(hashes)/lanes], a.words
	for _, p := range a.parts {
		p.size.ModWideMany(positions, hashes, lanes)
		a.prefetch(p.start, positions)
		for _, position := range positions {
			words.SetAtomic(p.start + position)
		}
	}
}

// addUncached sets one partition's bits while it fetches the next one's lines,
// so that memory is never idle.
func (a *Array) addUncached(hashes []uint64, lanes int) {
	var buffers [2][Run]uint64
	n, start := len(hashes)/lanes, a.parts[0].start
	positions, next := buffers[0][:n], buffers[1][:n]
	a.parts[0].size.ModWideMany(positions, hashes, lanes)
	a.prefetch(start, positions)
	for _, p := range a.parts[1:] {
		p.size.ModWideMany(next, hashes, lanes)
		a.setAhead(start, positions, p.start, next)
		start, positions, next = p.start, next, positions
	}
	a.set(start, positions)
}

// TestAndAddMany sets out[i] to what TestAndAdd would return for hash i.
func (a *Array) TestAndAddMany(hashes []uint64, lanes int, out []bool) {
	if a.keyByKey(lanes, len(out)) {
		a.vectors.testAndAdd(a.words, hashes, lanes, out)
		return
	}
	var buffer [Run]uint64
	var found [Run]uint8 // how many of each hash's bits were set already
	positions, words := buffer[:len(out)], a.words
	for _, p := range a.parts {
		p.size.ModWideMany(positions, hashes, lanes)
		if a.uncached {
			a.prefetch(p.start, positions)
		}
		for i, position := range positions {
			found[i] += uint8(words.Bit(p.start + position))
			words.Set(p.start + position)
		}
	}
	for i := range out {
		out[i] = int(found[i]) == len(a.parts)
	}
}

// setPortable sets the bits at the positions of the partition at start.
func (a *Array) setPortable(start uint64, positions []uint64) {
	words := a.words
	for _, position := range positions {
		words.Set(start + position)
	}
}

// setAheadPortable is setPortable, and also prefetches for the next partition.
func (a *Array) setAheadPortable(start uint64, positions []uint64, nextStart uint64, next []uint64) {
	a.prefetchPortable(nextStart, next)
	a.setPortable(start, positions)
}

// prefetchPortable starts fetching the lines of the positions' bits.
func (a *Array) prefetchPortable(start uint64, positions []uint64) {
	var offsets [64]uint64
	for len(positions) > 0 {
		part := positions[:min(len(positions), len(offsets))]
		for i, position := range part {
			offsets[i] = (start + position) / 8
		}
		prefetch.Lines(unsafe.Pointer(&a.words[0]), offsets[:len(part)])
		positions = positions[len(part):]
	}
}
