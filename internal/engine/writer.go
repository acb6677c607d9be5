package engine

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/keylock"
)

// writer is how a filter is written: by one thread at a time, or by many.
type writer interface {
	// locks returns the locks that test-and-adds take, if they need any.
	locks(host *Host) *keylock.Table
	// probe returns the probe that writes this way.
	probe(array arrayProbe, locks *keylock.Table) probe
	// tallySize returns the bytes that the tally takes, beside this many of bits.
	tallySize(arrayBytes uint64) uint64

	or(words, other bitarray.Words)
	and(words, other bitarray.Words)
	clear(words bitarray.Words)
}

func (o *Options) writer() writer {
	if o.Concurrent {
		return manyWriters{}
	}
	return oneWriter{}
}

type oneWriter struct{}

func (oneWriter) locks(*Host) *keylock.Table { return nil }

func (oneWriter) probe(array arrayProbe, _ *keylock.Table) probe { return array }

func (oneWriter) tallySize(uint64) uint64 { return oneStripe }

func (oneWriter) or(words, other bitarray.Words)  { words.Or(other) }
func (oneWriter) and(words, other bitarray.Words) { words.And(other) }
func (oneWriter) clear(words bitarray.Words)      { words.Clear() }

type manyWriters struct{}

func (manyWriters) locks(host *Host) *keylock.Table { return host.Locks }

func (manyWriters) probe(array arrayProbe, locks *keylock.Table) probe {
	return &concurrentProbe{array, locks}
}

// tallySize gives a small filter few stripes: it is full before writers can
// lose much time to them, and there may be very many such filters.
func (manyWriters) tallySize(arrayBytes uint64) uint64 {
	if arrayBytes <= 256<<10 {
		return twoStripes
	}
	return manyStripes
}

func (manyWriters) or(words, other bitarray.Words)  { words.OrAtomic(other) }
func (manyWriters) and(words, other bitarray.Words) { words.AndAtomic(other) }
func (manyWriters) clear(words bitarray.Words)      { words.ClearAtomic() }
