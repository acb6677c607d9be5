package blocked

import "sync/atomic"

// Run is the most hashes that one batch call takes; it needs at least one.
const Run = 128

// Hashes holds a run. While a batch call probes one run it prefetches the
// blocks of as many hashes from the next, whatever that array holds.
type Hashes = [Run]uint64

// AddManyAtomic is AddMany for an array that others are using.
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

func (a *Array) addManyPortable(hashes []uint64, next *Hashes) {
	for _, hash := range hashes {
		a.addPortable(hash)
	}
	a.prefetchPortable(next[:len(hashes)])
}

func (a *Array) containsManyPortable(hashes []uint64, next *Hashes, out []bool) {
	for i, hash := range hashes {
		out[i] = a.containsPortable(hash)
	}
	a.prefetchPortable(next[:len(hashes)])
}

func (a *Array) testAndAddManyPortable(hashes []uint64, next *Hashes, out []bool) {
	for i, hash := range hashes {
		out[i] = a.testAndAddPortable(hash)
	}
	a.prefetchPortable(next[:len(hashes)])
}

// prefetchPortable stands in for prefetching with loads that nothing waits on.
func (a *Array) prefetchPortable(hashes []uint64) {
	for _, hash := range hashes {
		atomic.LoadUint64(&a.words[8*a.Block(hash)])
	}
}
