// Package keylock makes racing test-and-adds of one key take turns. Atomic
// writes alone would let two callers each be first to a different bit, and both
// report the key as new.
//
// All the filters of a process share one table of locks. A lock is a bare word,
// so that the kernels can take it too, and so that it can lie in C's memory.
package keylock

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A key's lock is the top Bits bits of its hash times Multiplier.
const (
	Bits       = 12
	Multiplier = 0x9e3779b97f4a7c15
)

// Table is ready to use when zeroed.
type Table [1 << Bits]Lock

// Lock is 1 while it is held, and otherwise 0.
type Lock struct{ word atomic.Uint32 }

// For returns the lock of the key with this hash.
func (t *Table) For(hash uint64) *Lock { return &t[hash*Multiplier>>(64-Bits)] }

// Acquire waits for the lock and takes it.
func (l *Lock) Acquire() {
	if !l.word.CompareAndSwap(0, 1) {
		l.await()
	}
}

// await spins first, since a holder needs only nanoseconds. A longer wait means
// that the holder is not running, and then it needs the core.
func (l *Lock) await() {
	const spins, yields = 1000, 10
	for tries := 0; l.word.Load() != 0 || !l.word.CompareAndSwap(0, 1); tries++ {
		if tries > spins+yields {
			time.Sleep(50 * time.Microsecond)
		} else if tries > spins {
			runtime.Gosched()
		}
	}
}

// Release frees the lock.
func (l *Lock) Release() { l.word.Store(0) }
