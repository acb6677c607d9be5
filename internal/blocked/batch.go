package blocked

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/prefetch"
)

// Run is the most hashes that one batch call takes; it needs at least one.
const Run = 128

// Hashes holds a run. While a batch call probes one run it prefetches the
// blocks of as many hashes from the next, whatever that array holds.
type Hashes = [Run]uint64

// AddManyAtomic is AddMany for an array that has other writers.
func (a *Array) AddManyAtomic(hashes []uint64, next *Hashes) {
	// Atomic writes wait for each other, so a few prefetches at a time hide
	// behind them, where a whole run would queue.
	const step = 8
	for i, hash := range hashes {
		if i%step == 0 {
			a.Prefetch(next[i : i+step])
		}
		a.AddAtomic(hash)
	}
}

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, next *Hashes) {
	if a.hasKernels() {
		addManyVector(a, hashes, next)
		return
	}
	for _, hash := range hashes {
		a.Add(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// ContainsMany sets out[i] to Contains(hashes[i]).
func (a *Array) ContainsMany(hashes []uint64, next *Hashes, out []bool) {
	if a.hasKernels() {
		containsManyVector(a, hashes, next, &out[0])
		return
	}
	for i, hash := range hashes {
		out[i] = a.Contains(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// TestAndAddMany sets out[i] to TestAndAdd(hashes[i]), in order.
func (a *Array) TestAndAddMany(hashes []uint64, next *Hashes, out []bool) {
	if a.hasKernels() {
		testAndAddManyVector(a, hashes, next, &out[0])
		return
	}
	for i, hash := range hashes {
		out[i] = a.TestAndAdd(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// Prefetch starts fetching the blocks of one or more hashes.
func (a *Array) Prefetch(hashes []uint64) {
	if a.hasKernels() {
		prefetchBlocks(a, hashes)
		return
	}
	var offsets [16]uint64
	for len(hashes) > 0 {
		n := min(len(hashes), len(offsets))
		for i, hash := range hashes[:n] {
			offsets[i] = a.Block(hash) * Bits / 8
		}
		prefetch.Lines(unsafe.Pointer(a.words), offsets[:n])
		hashes = hashes[n:]
	}
}
