package ohbf

import (
	"fmt"
	"math"
	"time"

	"github.com/ohbf/ohbf/internal/engine"
	"github.com/ohbf/ohbf/internal/keys"
)

// Kind says what a filter can do besides add and look up.
type Kind uint8

// The kinds. Their numbers are the ones stored in files.
const (
	KindPlain    Kind = 1 // the default: the smallest and the fastest
	KindCounting Kind = 2 // see [Counting]
	KindExpiring Kind = 3 // see [WithTTL]
	KindGrowing  Kind = 4 // see [Growing]
)

func (k Kind) String() string { return engine.Kind(k).String() }

func withKind(kind engine.Kind) Option {
	return func(s *settings) {
		if other := s.Kind.Or(kind); other != kind {
			s.Mistake = fmt.Errorf("%w: a filter cannot be both %v and %v", ErrInvalidArgument, other, kind)
		}
		s.Kind = engine.Some(kind)
	}
}

// Counting makes a filter from which keys can be removed, in four times the memory.
// Remove only keys that were added: see [Filter.Remove].
//
// Every add, and every test-and-add, needs a remove to undo it, and counts in
// [Filter.Len].
func Counting() Option { return withKind(engine.Counting) }

// WithTTL makes a filter that forgets keys. A key is present for at least ttl after its
// last add, and from 9/8 of ttl on it is as likely as any other false positive. The
// capacity is then the number of distinct keys within any one ttl, which must be at
// least a millisecond.
//
// An add renews a key. A test-and-add does not renew a key that it finds. Time is the
// system's wall clock, so a saved filter goes on expiring; see also [ManualClock].
func WithTTL(ttl time.Duration) Option {
	return func(s *settings) {
		withKind(engine.Expiring)(s)
		s.TTL = ttl
	}
}

// ManualClock gives an expiring filter a clock of its own, for event time or for tests.
// It starts in 1970, moves only by [Filter.Advance], and is saved with the filter.
func ManualClock() Option { return func(s *settings) { s.ManualClock = true } }

// Growing makes a filter that holds its rate for any number of keys. The capacity is
// where it starts: whenever it is full it adds a stage of twice the size. [Filter.Sizes],
// [Filter.BlockCount] and [Filter.Positions] describe the first stage. See also [Filter.Err].
func Growing() Option { return withKind(engine.Growing) }

// Kind returns the filter's kind.
func (f *Filter) Kind() Kind { return Kind(f.core.Traits().Kind) }

// Remove undoes one add of a key to a [Counting] filter, and panics on any other kind.
// It returns false, and changes nothing, if the key is certainly absent.
//
// Removing a key that was never added, but that reads as present, loses other keys.
func (f *Filter) Remove(key []byte) bool { return f.core.Remove(key) }

// RemoveString is [Filter.Remove] for the bytes of a string.
func (f *Filter) RemoveString(key string) bool { return f.Remove(keys.Bytes(key)) }

// RemoveUint64 is [Filter.Remove] for an integer.
func (f *Filter) RemoveUint64(key uint64) bool { return f.core.RemoveUint64(key) }

// RemoveHash is [Filter.Remove] for a filter with an [External] hash.
func (f *Filter) RemoveHash(lanes ...uint64) bool { return f.core.RemoveHash(lanes) }

// RemoveMany sets out[i] to what [Filter.Remove] returns for key i, taking the keys in
// order. It panics if out is shorter than the batch.
func (f *Filter) RemoveMany(keys Keys, out []bool) { f.core.Apply(engine.Remove, &keys.batch, out) }

// Advance moves a [ManualClock] to a time, however far ahead, up to the year 2262. An
// earlier time than the clock's changes nothing. It counts as a write.
func (f *Filter) Advance(to time.Time) error {
	switch {
	case to.Before(time.Unix(0, 0)):
		return f.core.Advance(0)
	case to.After(time.Unix(0, math.MaxInt64)):
		return fmt.Errorf("%w: the time is %v; the limit is the year 2262", ErrInvalidArgument, to)
	}
	return f.core.Advance(uint64(to.UnixNano()))
}

// Flatten returns a plain filter with the keys that a counting or an expiring one has
// now, in a quarter of the memory. It can be merged with other plain filters. A plain
// filter gives a copy, and a growing one [ErrWrongKind].
func (f *Filter) Flatten() (*Filter, error) { return made(f.core.Flatten(engine.Options{})) }

// Err returns why a growing filter could not get a stage that it needs, such as a full
// disk, or nil. It then loses no key: they go on into the newest stage, at a rising
// rate, and it keeps trying to grow. If it cannot reach a stage that another process
// has added to a shared file, it reports every key as present.
func (f *Filter) Err() error { return f.core.Trouble(engine.Add) }
