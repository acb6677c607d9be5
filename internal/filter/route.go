package filter

import (
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
)

// Go's single calls offer a key to a direct kernel, and take the ordinary way if there is none or
// it declines. They have no way to return an error, and leave it for Err.
//
// Route and offer take functions as arguments because Go's inliner charges far less for calling an
// argument than for calling a named function. A program's own loop then calls the kernel, with no
// frame in between. `go build -gcflags=-m ./ohbf` shows whether that still holds.

// Route makes a single call, given one of the Try methods and the Slowly method of the same name.
func Route[K any](f *Filter, key K, try func(*Filter, K) uint8, slowly func(*Filter, K) uint8) bool {
	answer := try(f, key)
	if answer == blocked.Declined {
		answer = slowly(f, key)
	}
	return answer != 0
}

// The descriptor lies inside the Filter, so passing it keeps the filter alive.
func offer[K any](f *Filter, key K, takes func(*blocked.Direct, K) bool, kernel func(*blocked.Direct, K) uint8) uint8 {
	if f != nil && takes(&f.direct, key) {
		return kernel(&f.direct, key)
	}
	return blocked.Declined
}

func readsInteger(d *blocked.Direct, _ uint64) bool  { return d.ReadsIntegers() }
func writesInteger(d *blocked.Direct, _ uint64) bool { return d.WritesIntegers() }

func (f *Filter) TryAdd(key []byte) uint8 {
	return offer(f, key, (*blocked.Direct).WritesBytes, (*blocked.Direct).AddBytes)
}

func (f *Filter) TryContains(key []byte) uint8 {
	return offer(f, key, (*blocked.Direct).ReadsBytes, (*blocked.Direct).ContainsBytes)
}

func (f *Filter) TryTestAndAdd(key []byte) uint8 {
	return offer(f, key, (*blocked.Direct).WritesBytes, (*blocked.Direct).TestAndAddBytes)
}

func (f *Filter) TryAddUint64(key uint64) uint8 {
	return offer(f, key, writesInteger, (*blocked.Direct).AddInteger)
}

func (f *Filter) TryContainsUint64(key uint64) uint8 {
	return offer(f, key, readsInteger, (*blocked.Direct).ContainsInteger)
}

func (f *Filter) TryTestAndAddUint64(key uint64) uint8 {
	return offer(f, key, writesInteger, (*blocked.Direct).TestAndAddInteger)
}

func (f *Filter) AddSlowly(key []byte) uint8        { return f.slowly(probe.Add, key) }
func (f *Filter) ContainsSlowly(key []byte) uint8   { return f.slowly(probe.Contains, key) }
func (f *Filter) TestAndAddSlowly(key []byte) uint8 { return f.slowly(probe.TestAndAdd, key) }

func (f *Filter) AddUint64Slowly(key uint64) uint8      { return f.slowlyUint64(probe.Add, key) }
func (f *Filter) ContainsUint64Slowly(key uint64) uint8 { return f.slowlyUint64(probe.Contains, key) }

func (f *Filter) TestAndAddUint64Slowly(key uint64) uint8 {
	return f.slowlyUint64(probe.TestAndAdd, key)
}

func (f *Filter) slowly(op probe.Op, key []byte) uint8 {
	present, _ := f.Do(op, key)
	return Answer(present)
}

//go:noinline
func (f *Filter) slowlyUint64(op probe.Op, key uint64) uint8 {
	bytes := keys.Integer(key)
	present, _ := f.doKey(op, bytes[:])
	return Answer(present)
}
