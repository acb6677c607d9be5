package partitioned

// Batches go one partition at a time: reduce every hash in vectors, prefetch
// the lines, then probe. Partitions share no bits, so this gives the answers
// that going key by key would. Hashes are planar, as fastmod takes them.

// Run is the most hashes that one call takes.
const Run = 256

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, lanes int) {
	if a.uncached {
		a.addUncached(hashes, lanes)
		return
	}
	var buffer [Run]uint64
	positions := buffer[:len(hashes)/lanes]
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
	var buffer [Run]uint64
	var all [Run]uint8
	positions, words := buffer[:len(out)], a.words
	for _, p := range a.parts {
		p.size.ModWideMany(positions, hashes, lanes)
		if a.uncached {
			a.prefetch(p.start, positions)
		}
		for i, position := range positions {
			all[i] += uint8(words.Bit(p.start + position))
			words.Set(p.start + position)
		}
	}
	for i := range out {
		out[i] = int(all[i]) == len(a.parts)
	}
}

// ContainsMany sets out[i] to what Contains would return for hash i. A hash
// drops out at its first clear bit, so a miss touches two lines on average.
func (a *Array) ContainsMany(hashes []uint64, lanes int, out []bool) {
	var positions [Run]uint64
	candidates := everyIndex
	left := len(out)
	for _, p := range a.parts {
		p.size.ModWideMany(positions[:], hashes, lanes)
		if left = a.sift(p.start, &positions, candidates[:left]); left == 0 {
			break
		}
	}
	clear(out)
	for _, i := range candidates[:left] {
		out[i] = true
	}
}

var everyIndex = func() (indexes [Run]uint8) {
	for i := range indexes {
		indexes[i] = uint8(i)
	}
	return indexes
}()

func (a *Array) setPortable(start uint64, positions []uint64) {
	words := a.words
	for _, position := range positions {
		words.Set(start + position)
	}
}

func (a *Array) setAheadPortable(start uint64, positions []uint64, nextStart uint64, next []uint64) {
	a.prefetchPortable(nextStart, next)
	a.setPortable(start, positions)
}

// siftPortable moves the candidates whose bit is set to the front, without a
// branch, and returns how many they are.
func (a *Array) siftPortable(start uint64, positions *[Run]uint64, candidates []uint8) int {
	words, kept := a.words, 0
	for _, i := range candidates {
		candidates[kept] = i
		kept += int(words.Bit(start + positions[i]))
	}
	return kept
}

// prefetchPortable stands in for prefetching with loads that nothing waits on.
func (a *Array) prefetchPortable(start uint64, positions []uint64) {
	words := a.words
	for _, position := range positions {
		words.Bit(start + position)
	}
}
