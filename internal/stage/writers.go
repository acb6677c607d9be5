package stage

import (
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Access says who may write.
type Access uint8

// The accesses.
const (
	InTurns  Access = iota // any number of writers, one at a time
	Alone                  // one writer, who needs no turn
	Together               // any number of writers at the same time, with atomic writes
	ReadOnly
)

func (a Access) String() string {
	return [...]string{"written in turns", "for a single writer", "concurrent", "read-only"}[a]
}

// Writers is how a filter's writers keep out of each other's way. Readers never wait.
//
// Writers that work together take the turn only for what is rare or complicated, and others may
// be adding to the first stage meanwhile.
type Writers struct {
	Access Access
	Shared bool // whether other processes are among them
	Turn   *TurnLock
	Locks  *keylock.Table // of the keys
}

func (w *Writers) patience() keylock.Patience {
	if w.Shared {
		return keylock.AmongProcesses
	}
	return keylock.AmongThreads
}

// TurnLock is held by the writer whose turn it is.
type TurnLock struct {
	keylock.Lock
	takeovers uint32 // how often a writer has lost it to another
}

// Turn is one writer's turn. In a shared file, a writer that stands still for long loses it.
type Turn struct {
	writers   *Writers
	takeovers uint32
	WasLost   bool // and has been regained, so what the writer found earlier may not hold
}

// Begin waits for the turn. End it in a deferred call, since a fault on a mapped file that was
// cut short can be a panic.
func (w *Writers) Begin() Turn {
	switch {
	case w.Access == Alone:
	case w.Turn.Acquire(w.patience()):
		return Turn{writers: w, takeovers: atomic.AddUint32(&w.Turn.takeovers, 1)}
	case w.Shared:
		return Turn{writers: w, takeovers: atomic.LoadUint32(&w.Turn.takeovers)}
	}
	return Turn{writers: w}
}

// IsLost reports whether another writer has taken the turn over.
func (t *Turn) IsLost() bool {
	return t.writers.Shared && atomic.LoadUint32(&t.writers.Turn.takeovers) != t.takeovers
}

// Regain waits for a turn that is lost.
func (t *Turn) Regain() {
	*t = t.writers.Begin()
	t.WasLost = true
}

// End ends the turn.
func (t *Turn) End() {
	if t.writers.Access != Alone && !t.IsLost() {
		t.writers.Turn.Release()
	}
}

// Lock returns the lock of the key with this hash, held. Release it in a deferred call.
func (w *Writers) Lock(hash uint64) *keylock.Lock {
	lock := w.Locks.For(hash)
	lock.Acquire(w.patience())
	return lock
}

// Drain returns once whoever held a key's lock at its start has let go.
func (w *Writers) Drain() { w.Locks.Drain(w.patience()) }

// Held is the locks that a call without the runtime has taken, as addresses. Whoever makes the
// call releases them afterwards, even if it has ended in a fault.
type Held struct{ turn, key uintptr }

// TryBegin is Begin without the wait.
//
//direct:nosplit
func (w *Writers) TryBegin(h *Held) bool { return w.Access == Alone || try(&w.Turn.Lock, &h.turn) }

// TryLock is Lock without the wait.
//
//direct:nosplit
func (w *Writers) TryLock(hash uint64, h *Held) bool { return try(w.Locks.For(hash), &h.key) }

func try(lock *keylock.Lock, held *uintptr) bool {
	if !lock.Try() {
		return false
	}
	*held = uintptr(unsafe.Pointer(lock))
	return true
}

// Release releases the locks.
//
//direct:nosplit
func (h *Held) Release() {
	release(&h.key)
	release(&h.turn)
}

// release forgets a lock before it writes to it, so that a fault on the lock itself is not met twice.
//
//go:nocheckptr
func release(held *uintptr) {
	if address := atomic.LoadUintptr(held); address != 0 {
		*held = 0
		(*keylock.Lock)(unsafe.Add(nil, address)).Release()
	}
}

// Add adds to a control word, during a turn. In a shared file, a writer that was stopped for long
// may have lost its turn without knowing.
//
//direct:nosplit
func (w *Writers) Add(word *uint64, n uint64) {
	if w.Access == Together {
		atomic.AddUint64(word, n)
	} else {
		relaxed.Add(word, n)
	}
}

// Or, And and Clear change a whole array, during a turn.

func (w *Writers) Or(words, other bitarray.Words) {
	if w.Access == Together {
		words.OrAtomic(other)
	} else {
		words.Or(other)
	}
}

func (w *Writers) And(words, other bitarray.Words) {
	if w.Access == Together {
		words.AndAtomic(other)
	} else {
		words.And(other)
	}
}

func (w *Writers) Clear(words bitarray.Words) {
	if w.Access == Together {
		words.ClearAtomic()
	} else {
		words.Clear()
	}
}

// ForKernels tells the direct kernels how to write.
func (w *Writers) ForKernels(t Tally) (c blocked.Control) {
	switch c.Stripe = t.first; w.Access {
	case InTurns:
		c.Turn = &w.Turn.Lock
	case Together:
		c.StripeOffsets, c.Locks = uint16(t.offsets), w.Locks
	case ReadOnly:
		c.Stripe = nil
	}
	return c
}
