//go:build !purego

package partitioned

import "github.com/ohbf/ohbf/internal/kernel"

// These kernels work on the bits at start+position, for all the positions or for
// those of the candidates. Each does what the portable method of a similar name does.

//go:noescape
func prefetchAll(words *uint64, start uint64, positions []uint64)

//go:noescape
func prefetchCandidates(words *uint64, start uint64, positions *[Run]uint64, candidates *indexSet)

//go:noescape
func setAll(words *uint64, start uint64, positions []uint64)

//go:noescape
func setAllAhead(words *uint64, start uint64, positions []uint64, nextStart uint64, next *uint64)

//go:noescape
func siftCandidates(words *uint64, start uint64, positions *[Run]uint64, candidates *indexSet)

func (a *Array) prefetch(start uint64, positions []uint64) {
	if a.level == kernel.Portable {
		a.prefetchPortable(start, positions)
	} else {
		prefetchAll(&a.words[0], start, positions)
	}
}

func (a *Array) set(start uint64, positions []uint64) {
	if a.level == kernel.Portable {
		a.setPortable(start, positions)
	} else {
		setAll(&a.words[0], start, positions)
	}
}

func (a *Array) setAhead(start uint64, positions []uint64, nextStart uint64, next []uint64) {
	if a.level == kernel.Portable {
		a.setAheadPortable(start, positions, nextStart, next)
	} else {
		setAllAhead(&a.words[0], start, positions, nextStart, &next[0])
	}
}

func (a *Array) sift(start uint64, positions *[Run]uint64, candidates *indexSet) {
	if a.level == kernel.Portable {
		a.siftPortable(start, positions, candidates)
		return
	}
	if a.uncached {
		prefetchCandidates(&a.words[0], start, positions, candidates)
	}
	siftCandidates(&a.words[0], start, positions, candidates)
}

// reduceAndSift is siftCandidates for each of parts, from hashes of one lane.
//
//go:noescape
func reduceAndSift(words *uint64, parts []partition, hashes *uint64, candidates *indexSet)

// finishSifting sifts hashes of one lane through all of parts, if it returns true.
// It reduces each hash as it probes, so those that have dropped out cost nothing.
func (a *Array) finishSifting(parts []partition, hashes []uint64, candidates *indexSet) bool {
	if a.level == kernel.Portable || a.uncached || len(parts) == 0 {
		return false
	}
	reduceAndSift(&a.words[0], parts, &hashes[0], candidates)
	return true
}
