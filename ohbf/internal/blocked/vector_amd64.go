//go:build !purego

package blocked

import "github.com/ohbf/ohbf/internal/kernel"

// The slices passed to the kernels are not empty, and out is as long as hashes.

//go:noescape
func addVector(t *table, hash uint64)

//go:noescape
func containsVector(t *table, hash uint64) bool

//go:noescape
func testAndAddVector(t *table, hash uint64) bool

// missingVector sets bits to those of the hash that its block lacks, and returns
// the set of words that have any.
//
//go:noescape
func missingVector(t *table, hash uint64, bits *[8]uint64) uint32

//go:noescape
func addManyVector(t *table, hashes []uint64, next *Hashes)

//go:noescape
func containsManyVector(t *table, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func testAndAddManyVector(t *table, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func prefetchBlocks(t *table, hashes []uint64)

func vectorTable(a *Array) *table {
	if kernel.Active == kernel.Portable {
		return nil
	}
	return newTable(a, kernel.Active)
}
