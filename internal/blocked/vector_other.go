//go:build !amd64 || purego

package blocked

// There is never a table here, so nothing calls the kernels.
type table struct{}

const noKernel = "blocked: this build has no vector kernels"

func vectorTables(*Tables) (single, batch *table) { return nil, nil }

func (t *Tables) sumOfProducts(blocks []uint64) float64 { return t.sumOfProductsPortable(blocks) }

// Single calls need no runtime, and so cannot panic.

func addVector(*Array, uint64)                        {}
func containsVector(*Array, uint64) bool              { return true }
func testAndAddVector(*Array, uint64) bool            { return true }
func missingVector(*Array, uint64, *[8]uint64) uint32 { return 0 }

func addManyVector(*Array, []uint64, *Hashes)               { panic(noKernel) }
func containsManyVector(*Array, []uint64, *Hashes, *bool)   { panic(noKernel) }
func testAndAddManyVector(*Array, []uint64, *Hashes, *bool) { panic(noKernel) }
func prefetchBlocks(*Array, []uint64)                       { panic(noKernel) }
