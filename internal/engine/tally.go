package engine

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/relaxed"
)

const maxLen = math.MaxInt64

// The sizes of a tally, in bytes. A stripe is one word in a cache line of its
// own. Of many stripes, each has two lines, since CPUs fetch them in pairs.
const (
	oneStripe   = lineSize
	twoStripes  = 2 * lineSize
	manyStripes = 64 * 2 * lineSize
)

// tally is a filter's len. It is spread over stripes, so that threads that count
// at the same time rarely touch the same cache line. A tally of one stripe
// belongs to a filter with one writer, and needs no atomic additions.
//
// The len is the sum of the stripes modulo 2^64, capped at maxLen. Capping the
// sum, not the stripes, leaves an add a bare increment.
type tally struct {
	first *uint64
	// offsets has the bits that a stripe's distance in bytes from first can have.
	offsets uintptr
}

// tallyOver lays a tally over lines, leaving alone the first word of each.
func tallyOver(lines []byte) tally {
	spacing := min(len(lines), 2*lineSize)
	if len(lines) == twoStripes {
		spacing = lineSize
	}
	return tally{(*uint64)(unsafe.Pointer(&lines[checksumSize])), uintptr(len(lines) - spacing)}
}

func (t *tally) stripe(offset uintptr) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(t.first), offset))
}

// add counts n keys.
func (t *tally) add(n uint64) {
	if t.offsets == 0 {
		relaxed.Add(t.first, n)
		return
	}
	// A hash of the stack's address tends to stay the same for one thread, and to
	// differ between threads.
	var local byte
	scattered := uint64(uintptr(unsafe.Pointer(&local))>>11) * 0x9e3779b97f4a7c15 >> 51
	atomic.AddUint64(t.stripe(uintptr(scattered)&t.offsets), n)
}

// read returns the first stripe, and the sum of them all before it is capped.
// It reads the first one first: only that one ever falls, and what update takes
// from it is still in the others.
func (t *tally) read() (first, sum uint64) {
	first = atomic.LoadUint64(t.first)
	sum = first
	spacing := t.offsets & -t.offsets
	for offset := t.offsets; offset > 0; offset -= spacing {
		sum += atomic.LoadUint64(t.stripe(offset))
	}
	return first, sum
}

// update replaces the len, n, by change(n), in one step. Adds that run meanwhile
// are counted either before or after.
func (t *tally) update(change func(n uint64) uint64) {
	for {
		first, sum := t.read()
		wanted := min(change(min(sum, maxLen)), maxLen)
		if atomic.CompareAndSwapUint64(t.first, first, first+wanted-sum) {
			return
		}
	}
}

func (t *tally) set(n uint64) { t.update(func(uint64) uint64 { return n }) }
