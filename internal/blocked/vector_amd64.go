//go:build !purego

package blocked

import (
	"cmp"

	"github.com/ohbf/ohbf/internal/kernel"
)

// nearBytes is the size of array up to which the kernels prefetch blocks into the
// first-level cache. Past it, the second level can keep more fetches in flight.
const nearBytes = 16 << 20 //nolint:unused // the assembly reads it

// The slices passed to the kernels are not empty, and out is as long as hashes.

//go:noescape
func addVector(a *Array, hash uint64)

//go:noescape
func containsVector(a *Array, hash uint64) bool

//go:noescape
func testAndAddVector(a *Array, hash uint64) bool

// missingVector stores in bits those of the hash's bits that its block lacks.
// Bit i of the result says whether word i of the block lacks any.
//
//go:noescape
func missingVector(a *Array, hash uint64, bits *[8]uint64) uint32

//go:noescape
func addManyVector(a *Array, hashes []uint64, next *Hashes)

//go:noescape
func containsManyVector(a *Array, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func testAndAddManyVector(a *Array, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func prefetchBlocks(a *Array, hashes []uint64)

// vectorTables returns the tables for single calls and for batches. The CPUs
// whose AVX-512 lacks IFMA slow their clock to run it, which only a batch repays.
func vectorTables(t *Tables) (single, batch *table) {
	switch kernel.Active {
	case kernel.Portable:
		return nil, nil
	case kernel.AVX512:
		single = newTable(t, kernel.AVX2)
		return single, cmp.Or(newTable(t, kernel.AVX512), single)
	}
	single = newTable(t, kernel.Active)
	return single, single
}

// sumOfProductsAVX512 takes each partition's last bit, and the set of partitions.
//
//go:noescape
func sumOfProductsAVX512(blocks []uint64, lasts *[16]uint64, used uint64) float64

func (t *Tables) sumOfProducts(blocks []uint64) float64 {
	if !t.hasKernels() || t.single.level != kernel.IFMA {
		return t.sumOfProductsPortable(blocks)
	}
	var lasts [16]uint64
	for i := range t.parts {
		lasts[i] = t.parts[i].last()
	}
	return sumOfProductsAVX512(blocks, &lasts, 1<<len(t.parts)-1)
}
