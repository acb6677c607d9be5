//go:build !amd64 || purego

package blocked

type vectors struct{}

func (a *Array) prepareVectors() { a.vectors = vectors{} }

// Add sets the hash's bits.
func (a *Array) Add(hash uint64) { a.addPortable(hash) }

// Contains reports whether all the hash's bits are set.
func (a *Array) Contains(hash uint64) bool { return a.containsPortable(hash) }

// TestAndAdd is Contains, then Add.
func (a *Array) TestAndAdd(hash uint64) bool { return a.testAndAddPortable(hash) }

// Prefetch starts fetching the hashes' blocks.
func (a *Array) Prefetch(hashes []uint64) { a.prefetchPortable(hashes) }

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, next *Hashes) { a.addManyPortable(hashes, next) }

// ContainsMany sets out[i] to Contains(hashes[i]).
func (a *Array) ContainsMany(hashes []uint64, next *Hashes, out []bool) {
	a.containsManyPortable(hashes, next, out)
}

// TestAndAddMany sets out[i] to TestAndAdd(hashes[i]), in order.
func (a *Array) TestAndAddMany(hashes []uint64, next *Hashes, out []bool) {
	a.testAndAddManyPortable(hashes, next, out)
}
