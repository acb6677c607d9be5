//go:build !purego

package partitioned

import "github.com/ohbf/ohbf/internal/kernel"

// The slices passed to these are not empty.

//go:noescape
func prefetchAll(words *uint64, start uint64, positions []uint64)

//go:noescape
func prefetchSome(words *uint64, start uint64, positions *[Run]uint64, candidates []uint8)

func (a *Array) prefetch(start uint64, positions []uint64) {
	if a.level == kernel.Portable {
		a.prefetchPortable(start, positions)
	} else {
		prefetchAll(&a.words[0], start, positions)
	}
}

func (a *Array) set(start uint64, positions []uint64) { a.setPortable(start, positions) }

func (a *Array) sift(start uint64, positions *[Run]uint64, candidates []uint8) int {
	if a.uncached && a.level != kernel.Portable {
		prefetchSome(&a.words[0], start, positions, candidates)
	}
	return a.siftPortable(start, positions, candidates)
}
