// Package relaxed supplies the loads and stores that sync/atomic lacks: ones that
// may race with each other, but that order nothing and so cost nothing.
//
// They are plain ones. Go's memory model promises that a racing read of a
// machine word sees some value that was written to it, and the compiler may not
// invent others. That is enough for a filter's one writer, whose old and new
// words both hold every earlier key. Under the race detector they are
// atomic, so that the detector accepts readers and still reports a second writer.
package relaxed

import (
	"math/bits"
	"runtime"
	"sync/atomic"
)

// Load reads a word that another thread may be writing. The word need not be aligned.
func Load(word *uint64) uint64 {
	if RaceDetector {
		return atomic.LoadUint64(word)
	}
	return *word
}

// Store writes a word of bits. A 32-bit machine writes its halves in turn, which
// is harmless where each bit stands alone.
func Store(word *uint64, value uint64) {
	if RaceDetector {
		atomic.StoreUint64(word, value)
	} else {
		*word = value
	}
}

// Set writes a number. Readers see the old number or the new one, on a 32-bit machine too.
func Set(number *uint64, value uint64) {
	if RaceDetector || bits.UintSize < 64 {
		atomic.StoreUint64(number, value)
	} else {
		*number = value
	}
}

// Add is Set for a sum, on a number that has no other writer.
func Add(number *uint64, n uint64) { Set(number, *number+n) }

// Fence keeps the loads after it from passing those before it.
func Fence() {
	if runtime.GOARCH != "amd64" { // which never reorders loads
		var word atomic.Uint32
		word.Add(1)
	}
}
