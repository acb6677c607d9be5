package bitarray

import (
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/relaxed"
)

// The arrays here have equal lengths, in whole cache lines. Their loops take
// four words a step, which is what it takes to keep up with memory.

// CopyTo copies the array to dst, which no one else may be using.
func (w Words) CopyTo(dst Words) {
	for ; len(w) >= 4 && len(dst) >= 4; w, dst = w[4:], dst[4:] {
		dst[0], dst[1] = relaxed.Load(&w[0]), relaxed.Load(&w[1])
		dst[2], dst[3] = relaxed.Load(&w[2]), relaxed.Load(&w[3])
	}
}

// Or sets the bits that src has.
func (w Words) Or(src Words) {
	for ; len(w) >= 4 && len(src) >= 4; w, src = w[4:], src[4:] {
		relaxed.Store(&w[0], w[0]|relaxed.Load(&src[0]))
		relaxed.Store(&w[1], w[1]|relaxed.Load(&src[1]))
		relaxed.Store(&w[2], w[2]|relaxed.Load(&src[2]))
		relaxed.Store(&w[3], w[3]|relaxed.Load(&src[3]))
	}
}

// OrAtomic is Or for an array that has other writers.
func (w Words) OrAtomic(src Words) {
	for i := range w {
		if word := relaxed.Load(&src[i]); word&^relaxed.Load(&w[i]) != 0 {
			atomic.OrUint64(&w[i], word)
		}
	}
}

// And clears the bits that src lacks.
func (w Words) And(src Words) {
	for ; len(w) >= 4 && len(src) >= 4; w, src = w[4:], src[4:] {
		relaxed.Store(&w[0], w[0]&relaxed.Load(&src[0]))
		relaxed.Store(&w[1], w[1]&relaxed.Load(&src[1]))
		relaxed.Store(&w[2], w[2]&relaxed.Load(&src[2]))
		relaxed.Store(&w[3], w[3]&relaxed.Load(&src[3]))
	}
}

// AndAtomic is And for an array that has other writers.
func (w Words) AndAtomic(src Words) {
	for i := range w {
		if word := relaxed.Load(&src[i]); relaxed.Load(&w[i])&^word != 0 {
			atomic.AndUint64(&w[i], word)
		}
	}
}

// Clear clears every bit.
func (w Words) Clear() {
	if relaxed.RaceDetector { // which would report the built-in beside a reader
		w.ClearAtomic()
	} else {
		clear(w)
	}
}

// ClearAtomic is Clear for an array that has other writers.
func (w Words) ClearAtomic() {
	for i := range w {
		if relaxed.Load(&w[i]) != 0 {
			atomic.StoreUint64(&w[i], 0)
		}
	}
}

// Equal reports whether the arrays have the same bits.
func (w Words) Equal(v Words) bool {
	diff := func(a, b *uint64) uint64 { return relaxed.Load(a) ^ relaxed.Load(b) }
	for ; len(w) >= 4 && len(v) >= 4; w, v = w[4:], v[4:] {
		if diff(&w[0], &v[0])|diff(&w[1], &v[1])|diff(&w[2], &v[2])|diff(&w[3], &v[3]) != 0 {
			return false
		}
	}
	return true
}

// Within reports whether v has every bit of the array.
func (w Words) Within(v Words) bool {
	extra := func(a, b *uint64) uint64 { return relaxed.Load(a) &^ relaxed.Load(b) }
	for ; len(w) >= 4 && len(v) >= 4; w, v = w[4:], v[4:] {
		if extra(&w[0], &v[0])|extra(&w[1], &v[1])|extra(&w[2], &v[2])|extra(&w[3], &v[3]) != 0 {
			return false
		}
	}
	return true
}
