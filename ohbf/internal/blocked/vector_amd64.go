//go:build !purego

package blocked

import "github.com/ohbf/ohbf/internal/kernel"

type vectors struct {
	level kernel.Level
	table *table
}

func (a *Array) prepareVectors() {
	if kernel.Active != kernel.Portable {
		if a.table = newTable(a, kernel.Active); a.table != nil {
			a.level = kernel.Active
		}
	}
}

// Add sets the hash's bits.
func (a *Array) Add(hash uint64) {
	switch a.level {
	case kernel.AVX512:
		addAVX512(a.table, hash)
	case kernel.AVX2:
		addAVX2(a.table, hash)
	default:
		a.addPortable(hash)
	}
}

// Contains reports whether all the hash's bits are set.
func (a *Array) Contains(hash uint64) bool {
	switch a.level {
	case kernel.AVX512:
		return containsAVX512(a.table, hash)
	case kernel.AVX2:
		return containsAVX2(a.table, hash)
	default:
		return a.containsPortable(hash)
	}
}

// TestAndAdd is Contains, then Add.
func (a *Array) TestAndAdd(hash uint64) bool {
	switch a.level {
	case kernel.AVX512:
		return testAndAddAVX512(a.table, hash)
	case kernel.AVX2:
		return testAndAddAVX2(a.table, hash)
	default:
		return a.testAndAddPortable(hash)
	}
}

// Prefetch starts fetching the blocks of one or more hashes.
func (a *Array) Prefetch(hashes []uint64) {
	if a.level == kernel.Portable {
		a.prefetchPortable(hashes)
	} else {
		prefetchBlocks(a.table, hashes)
	}
}

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, next *Hashes) {
	switch a.level {
	case kernel.AVX512:
		addManyAVX512(a.table, hashes, next)
	case kernel.AVX2:
		addManyAVX2(a.table, hashes, next)
	default:
		a.addManyPortable(hashes, next)
	}
}

// ContainsMany sets out[i] to Contains(hashes[i]).
func (a *Array) ContainsMany(hashes []uint64, next *Hashes, out []bool) {
	switch a.level {
	case kernel.AVX512:
		containsManyAVX512(a.table, hashes, next, &out[0])
	case kernel.AVX2:
		containsManyAVX2(a.table, hashes, next, &out[0])
	default:
		a.containsManyPortable(hashes, next, out)
	}
}

// TestAndAddMany sets out[i] to TestAndAdd(hashes[i]), in order.
func (a *Array) TestAndAddMany(hashes []uint64, next *Hashes, out []bool) {
	switch a.level {
	case kernel.AVX512:
		testAndAddManyAVX512(a.table, hashes, next, &out[0])
	case kernel.AVX2:
		testAndAddManyAVX2(a.table, hashes, next, &out[0])
	default:
		a.testAndAddManyPortable(hashes, next, out)
	}
}
