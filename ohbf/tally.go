package ohbf

import (
	"math"
	"unsafe"

	"github.com/ohbf/ohbf/internal/stripe"
)

const (
	maxLen     = math.MaxInt64
	stripeBits = 6
)

// tally is a filter's len: the sum of its stripes, of which a plain filter has
// one. Capping the sum, not the stripes, leaves adds a bare increment.
type tally struct {
	first   *uint64 // stripe 0, for the one writer of a plain filter
	stripes []stripe.Counter
}

func tallySize(concurrent bool) uint64 {
	if concurrent {
		return uint64(unsafe.Sizeof(stripe.Counter{})) << stripeBits
	}
	return uint64(unsafe.Sizeof(stripe.Counter{}))
}

func newTally(b []byte) tally {
	start := unsafe.Pointer(&b[0])
	return tally{(*uint64)(start), unsafe.Slice((*stripe.Counter)(start), uint64(len(b))/tallySize(false))}
}

// add counts n keys, on a filter of either kind.
func (t *tally) add(n uint64) {
	if len(t.stripes) == 1 {
		*t.first += n
	} else {
		t.stripes[stripe.Pick(stripeBits)].Add(n)
	}
}

func (t *tally) sum() (sum uint64) {
	for i := range t.stripes {
		sum = min(sum+min(t.stripes[i].Load(), maxLen), maxLen)
	}
	return sum
}

// update replaces the count, n, by change(n), which must be at most 2^64-2. Adds
// that run meanwhile are counted either before or after.
func (t *tally) update(change func(n uint64) uint64) {
	var taken uint64
	for i := 1; i < len(t.stripes); i++ {
		taken = min(taken+t.stripes[i].Swap(0), maxLen)
	}
	for first := &t.stripes[0]; ; {
		old := first.Load()
		if first.CompareAndSwap(old, min(change(min(min(old, maxLen)+taken, maxLen)), maxLen)) {
			return
		}
	}
}

func (t *tally) set(n uint64) { t.update(func(uint64) uint64 { return n }) }
