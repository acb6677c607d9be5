//go:build !purego

package blocked

import (
	"cmp"

	"github.com/ohbf/ohbf/internal/kernel"
)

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

// vectorTables returns the tables for single calls and for batches. The CPUs
// whose AVX-512 lacks IFMA slow their clock to run it, which only a batch repays.
func vectorTables(a *Array) (single, batch *table) {
	switch kernel.Active {
	case kernel.Portable:
		return nil, nil
	case kernel.AVX512:
		single = newTable(a, kernel.AVX2)
		return single, cmp.Or(newTable(a, kernel.AVX512), single)
	}
	single = newTable(a, kernel.Active)
	return single, single
}

// sumOfProductsAVX512 takes each partition's last bit, and the set of partitions.
//
//go:noescape
func sumOfProductsAVX512(blocks []uint64, lasts *[16]uint64, used uint64) float64

func (a *Array) sumOfProducts(blocks []uint64) float64 {
	if !a.Ready() || a.table.finds >= avx2 {
		return a.sumOfProductsPortable(blocks)
	}
	var lasts [16]uint64
	for i := range a.parts {
		lasts[i] = a.parts[i].last()
	}
	return sumOfProductsAVX512(blocks, &lasts, 1<<len(a.parts)-1)
}
