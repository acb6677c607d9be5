package stage

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/shape"
)

// Stripe is a part of a tally.
type Stripe = blocked.Stripe

// ManyStripes is the most stripes that a tally has.
const ManyStripes = 64

// Stripes returns how many a filter's tally should have, if its first array has so many bytes.
// A small filter gets few: it is full before writers can lose much time to them, and there may be
// very many such filters.
func (a Access) Stripes(bytes uint64) int {
	switch {
	case a != Together:
		return 1
	case bytes <= 256<<10:
		return 2
	}
	return ManyStripes
}

// Tally is a filter's len. It is spread over stripes, a Control apart, so that threads that count
// at the same time rarely touch the same cache line. A tally of one stripe is written only during
// a turn, and needs no atomic additions.
//
// The len is the sum of the stripes modulo 2^64, capped at MaxLen. Each stripe also has a grant,
// up to which writers may count without a look at the others. So an add within the filter's
// capacity costs one comparison and one increment.
type Tally struct {
	first *Stripe
	// offsets has the bits that a stripe's distance in bytes from first can have.
	offsets uintptr
}

// TallyAt returns the tally that starts in a control area, and has a power of two of stripes.
func TallyAt(c *Control, stripes int) Tally {
	return Tally{&c.Stripe, uintptr(stripes-1) * uintptr(ControlSize)}
}

// Stripes returns the number of stripes.
func (t *Tally) Stripes() int { return int(t.offsets/uintptr(ControlSize)) + 1 }

func (t *Tally) stripe(offset uintptr) *Stripe {
	return (*Stripe)(unsafe.Add(unsafe.Pointer(t.first), offset))
}

// Own returns a stripe for the calling thread. It need not be the same each time.
//
//direct:nosplit
func (t *Tally) Own() *Stripe {
	// A hash of the stack's address tends to stay the same for one thread, and to
	// differ between threads.
	var local byte
	scattered := uint64(uintptr(unsafe.Pointer(&local))>>11) * 0x9e3779b97f4a7c15 >> 51
	return t.stripe(uintptr(scattered) & t.offsets)
}

// Granted reports whether a stripe may count n more keys.
func Granted(s *Stripe, n int) bool {
	count, grant := atomic.LoadInt64(&s.Count), atomic.LoadInt64(&s.Grant)
	return count < grant && uint64(grant-count) >= uint64(n)
}

// Count adds n, which may be negative, to a stripe.
//
//direct:nosplit
func (t *Tally) Count(s *Stripe, n int) {
	if t.offsets == 0 {
		relaxed.Add((*uint64)(unsafe.Pointer(&s.Count)), uint64(n))
	} else if n != 0 {
		atomic.AddInt64(&s.Count, int64(n))
	}
}

// Grant shares out so many adds among the stripes, in place of what they had.
func (t *Tally) Grant(adds uint64) {
	share := int64(min(adds/uint64(t.Stripes()), math.MaxInt64))
	for offset := uintptr(0); offset <= t.offsets; offset += uintptr(ControlSize) {
		s, grant := t.stripe(offset), int64(math.MinInt64) // which no remove can bring the count below
		if count := atomic.LoadInt64(&s.Count); share > 0 {
			grant = min(count, math.MaxInt64-share) + share
		}
		atomic.StoreInt64(&s.Grant, grant)
	}
}

// read returns the first stripe, and the sum of them all before it is capped.
// It reads the first one first: what Update takes from it is still in the others.
func (t *Tally) read() (first int64, sum uint64) {
	first = atomic.LoadInt64(&t.first.Count)
	sum = uint64(first)
	for offset := t.offsets; offset > 0; offset -= uintptr(ControlSize) {
		sum += uint64(atomic.LoadInt64(&t.stripe(offset).Count))
	}
	return first, sum
}

// Sum returns the sum of the stripes, before it is capped.
func (t *Tally) Sum() uint64 {
	_, sum := t.read()
	return sum
}

// Update replaces the len, n, by change(n), in one step. Adds that run meanwhile
// are counted either before or after.
func (t *Tally) Update(change func(n uint64) uint64) {
	for {
		first, sum := t.read()
		wanted := min(change(min(sum, shape.MaxLen)), shape.MaxLen)
		if atomic.CompareAndSwapInt64(&t.first.Count, first, first+int64(wanted-sum)) {
			return
		}
	}
}
