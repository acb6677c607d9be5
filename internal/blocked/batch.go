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

// AddMany adds the hashes.
func (a *Array) AddMany(hashes []uint64, next *Hashes) {
	if a.Ready() {
		addManyVector(a.batch, hashes, next)
		return
	}
	for _, hash := range hashes {
		a.Add(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// ContainsMany sets out[i] to Contains(hashes[i]).
func (a *Array) ContainsMany(hashes []uint64, next *Hashes, out []bool) {
	if a.Ready() {
		containsManyVector(a.batch, hashes, next, &out[0])
		return
	}
	for i, hash := range hashes {
		out[i] = a.Contains(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// TestAndAddMany sets out[i] to TestAndAdd(hashes[i]), in order.
func (a *Array) TestAndAddMany(hashes []uint64, next *Hashes, out []bool) {
	if a.Ready() {
		testAndAddManyVector(a.batch, hashes, next, &out[0])
		return
	}
	for i, hash := range hashes {
		out[i] = a.TestAndAdd(hash)
	}
	a.Prefetch(next[:len(hashes)])
}

// Prefetch starts fetching the blocks of one or more hashes. Portable Go has no
// instruction for it, and makes do with loads that nothing waits on.
func (a *Array) Prefetch(hashes []uint64) {
	if a.Ready() {
		prefetchBlocks(a.table, hashes)
		return
	}
	for _, hash := range hashes {
		atomic.LoadUint64(&a.words[8*a.Block(hash)])
	}
}
