//go:build !purego

package blocked

// The slices passed to the kernels are not empty, and out is as long as hashes.

//go:noescape
func prefetchBlocks(t *table, hashes []uint64)

//go:noescape
func addAVX512(t *table, hash uint64)

//go:noescape
func addManyAVX512(t *table, hashes []uint64, next *Hashes)

//go:noescape
func containsAVX512(t *table, hash uint64) bool

//go:noescape
func containsManyAVX512(t *table, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func testAndAddAVX512(t *table, hash uint64) bool

//go:noescape
func testAndAddManyAVX512(t *table, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func addAVX2(t *table, hash uint64)

//go:noescape
func addManyAVX2(t *table, hashes []uint64, next *Hashes)

//go:noescape
func containsAVX2(t *table, hash uint64) bool

//go:noescape
func containsManyAVX2(t *table, hashes []uint64, next *Hashes, out *bool)

//go:noescape
func testAndAddAVX2(t *table, hash uint64) bool

//go:noescape
func testAndAddManyAVX2(t *table, hashes []uint64, next *Hashes, out *bool)
