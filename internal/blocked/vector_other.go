//go:build !amd64 || purego

package blocked

// There is never a table here, so nothing calls the kernels.
type table struct{}

const noKernel = "blocked: this build has no vector kernels"

func vectorTables(*Array) (single, batch *table) { return nil, nil }

func (a *Array) sumOfProducts(blocks []uint64) float64 { return a.sumOfProductsPortable(blocks) }

func addVector(*table, uint64)                              { panic(noKernel) }
func containsVector(*table, uint64) bool                    { panic(noKernel) }
func testAndAddVector(*table, uint64) bool                  { panic(noKernel) }
func missingVector(*table, uint64, *[8]uint64) uint32       { panic(noKernel) }
func addManyVector(*table, []uint64, *Hashes)               { panic(noKernel) }
func containsManyVector(*table, []uint64, *Hashes, *bool)   { panic(noKernel) }
func testAndAddManyVector(*table, []uint64, *Hashes, *bool) { panic(noKernel) }
func prefetchBlocks(*table, []uint64)                       { panic(noKernel) }
