//go:build !amd64 || purego

package partitioned

func (a *Array) prefetch(start uint64, positions []uint64) { a.prefetchPortable(start, positions) }

func (a *Array) set(start uint64, positions []uint64) { a.setPortable(start, positions) }

func (a *Array) setAhead(start uint64, positions []uint64, nextStart uint64, next []uint64) {
	a.setAheadPortable(start, positions, nextStart, next)
}

func (a *Array) sift(start uint64, positions *[Run]uint64, candidates *indexSet) {
	a.siftPortable(start, positions, candidates)
}

func (a *Array) finishSifting([]partition, []uint64, *indexSet) bool { return false }

func (a *Array) addOverlapped([]uint64, int, int) bool { return false }

func (a *Array) siftOverlapped(uint64, []partition, []uint64, int, *[Run]uint64, *indexSet) bool {
	return false
}
