//go:build !purego

package partitioned

import "github.com/ohbf/ohbf/internal/kernel"

// Probing waits on the cache and leaves the multipliers idle. So these kernels
// reduce the hashes by the next partition in the loop that probes this one.

// maxOverlappedLanes is the widest hash whose digits all fit in registers.
const maxOverlappedLanes = 4

// addAndReduce adds n hashes: a multiple of 4, from 4 to Run.
//
//go:noescape
func addAndReduce(t *vectorTable, words, hashes *uint64, lanes uint8, n int)

// siftAndReduce probes all Run positions of the partition at start, and removes
// the candidates whose bit is clear. It leaves partition next's in their place.
//
//go:noescape
func siftAndReduce(t *vectorTable, words, hashes *uint64, lanes uint8, start uint64, next int, positions *[Run]uint64, candidates *indexSet)

// overlaps reports whether the kernels take such hashes, and gain by it. They use
// AVX2, and for wide hashes AVX-512 saves more than the overlap does.
func (a *Array) overlaps(lanes int) bool {
	return a.vectorsTake(lanes) && (lanes == 1 || lanes <= maxOverlappedLanes && a.level == kernel.AVX2)
}

// addOverlapped is AddMany, if it returns true.
func (a *Array) addOverlapped(hashes []uint64, lanes, n int) bool {
	if !a.overlaps(lanes) || n%4 != 0 || n == 0 || n > Run {
		return false
	}
	addAndReduce(&a.vectors, &a.words[0], &hashes[0], uint8(lanes), n)
	return true
}

// siftOverlapped is sift for the partition before later, if it returns true. It
// then leaves the hashes' positions in the first of later.
func (a *Array) siftOverlapped(start uint64, later []partition, hashes []uint64, lanes int, positions *[Run]uint64, candidates *indexSet) bool {
	// Hashes of one lane are left to finishSifting, which wastes nothing on a miss.
	if lanes == 1 || !a.overlaps(lanes) || len(hashes) != lanes*Run || len(later) == 0 {
		return false
	}
	siftAndReduce(&a.vectors, &a.words[0], &hashes[0], uint8(lanes), start, len(a.parts)-len(later), positions, candidates)
	return true
}
