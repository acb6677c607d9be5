package engine

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/keylock"
)

// writer is how a filter is written: by one thread at a time, or by many.
type writer interface {
	// locks returns the locks on offer if its writes need any, and otherwise none.
	locks(offered keyLocks) keyLocks
	// probe returns the probe that writes to an array of bits this way.
	probe(array arrayProbe, locks keyLocks) probe
	// tallySize returns the bytes that a filter's tally takes.
	tallySize(d *Description) uint64

	or(words, other bitarray.Words)
	and(words, other bitarray.Words)
	clear(words bitarray.Words)
}

// access names a writer in one byte, which keeps a Filter small.
type access uint8

const (
	byOne access = iota
	byMany
	byNone // a view, or a shared file that may only be read; every write checks for it first
)

func (a access) writer() writer {
	if a == byMany {
		return manyWriters{}
	}
	return oneWriter{}
}

func (o *Options) access() access {
	switch {
	case o.ReadOnly:
		return byNone
	case o.Concurrent:
		return byMany
	}
	return byOne
}

// keyLocks are the locks that a filter's writers take. The zero value is none.
type keyLocks struct {
	table    *keylock.Table
	patience keylock.Patience
}

// needed reports whether there are many writers, who must also write atomically.
func (l keyLocks) needed() bool { return l.table != nil }

// acquire returns the lock of the key with this hash, held. Release it in a deferred
// call, since a fault on a truncated mapped file can be a panic.
func (l keyLocks) acquire(hash uint64) *keylock.Lock {
	lock := l.table.For(hash)
	lock.Acquire(l.patience)
	return lock
}

type oneWriter struct{}

func (oneWriter) locks(keyLocks) keyLocks { return keyLocks{} }

func (oneWriter) probe(array arrayProbe, _ keyLocks) probe { return array }

func (oneWriter) tallySize(*Description) uint64 { return oneStripe }

func (oneWriter) or(words, other bitarray.Words)  { words.Or(other) }
func (oneWriter) and(words, other bitarray.Words) { words.And(other) }
func (oneWriter) clear(words bitarray.Words)      { words.Clear() }

type manyWriters struct{}

func (manyWriters) locks(offered keyLocks) keyLocks { return offered }

func (manyWriters) probe(array arrayProbe, locks keyLocks) probe {
	return &concurrentProbe{array, locks}
}

// tallySize gives a small filter few stripes: it is full before writers can
// lose much time to them, and there may be very many such filters.
func (manyWriters) tallySize(d *Description) uint64 {
	if d.Kind == Plain && d.ByteCount() <= 256<<10 {
		return twoStripes
	}
	return manyStripes
}

func (manyWriters) or(words, other bitarray.Words)  { words.OrAtomic(other) }
func (manyWriters) and(words, other bitarray.Words) { words.AndAtomic(other) }
func (manyWriters) clear(words bitarray.Words)      { words.ClearAtomic() }

func (f *Filter) checkWritable() error {
	if f.access == byNone {
		return f.whyReadOnly()
	}
	return nil
}

func (f *Filter) mustBeWritable() {
	if f.access == byNone {
		panic(f.whyReadOnly())
	}
}

func (f *Filter) whyReadOnly() error {
	if f.traits.Shared {
		return failure(ErrReadOnly, "this process may not write to the shared file; change its permissions, or copy the filter")
	}
	return failure(ErrReadOnly, "a view cannot be changed; copy it")
}
