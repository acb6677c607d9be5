package engine

import (
	"runtime"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/keys"
)

// Each single call goes to a direct kernel if the filter has one that takes the
// key, and otherwise through the hasher and the probe. The descriptor lies inside
// the Filter, so passing it keeps the filter alive.

// Add adds a key.
func (f *Filter) Add(key []byte) {
	routeAdd(f, key, f.direct.WritesBytes(key), (*blocked.Direct).AddBytes, (*Filter).addKey)
}

// Contains reports whether the key may have been added.
func (f *Filter) Contains(key []byte) bool {
	return routeContains(f, key, f.direct.ReadsBytes(key), (*blocked.Direct).ContainsBytes, (*Filter).containsKey)
}

// TestAndAdd adds a key, and reports whether it was there already.
func (f *Filter) TestAndAdd(key []byte) bool {
	if f.direct.WritesBytes(key) {
		if answer := f.direct.TestAndAddBytes(key); answer != blocked.Declined {
			return answer != 0
		}
	}
	return f.testAndAddKey(key)
}

// AddUint64 is Add for an integer.
func (f *Filter) AddUint64(key uint64) {
	routeAdd(f, key, f.direct.WritesIntegers(), (*blocked.Direct).AddInteger, (*Filter).addInteger)
}

// ContainsUint64 is Contains for an integer.
func (f *Filter) ContainsUint64(key uint64) bool {
	return routeContains(f, key, f.direct.ReadsIntegers(), (*blocked.Direct).ContainsInteger, (*Filter).containsInteger)
}

// TestAndAddUint64 is TestAndAdd for an integer.
func (f *Filter) TestAndAddUint64(key uint64) bool {
	if f.direct.WritesIntegers() {
		if answer := f.direct.TestAndAddInteger(key); answer != blocked.Declined {
			return answer != 0
		}
	}
	bytes := keys.Integer(key)
	return f.testAndAddKey(bytes[:])
}

// AddHash is Add for an external hash.
func (f *Filter) AddHash(lanes []uint64) {
	if hash := f.given(lanes); f.direct.WritesHashes() {
		f.direct.AddHash(&hash[0])
	} else {
		f.add(hash)
	}
}

// ContainsHash is Contains for an external hash.
func (f *Filter) ContainsHash(lanes []uint64) bool {
	hash := f.given(lanes)
	if f.direct.ReadsHashes() {
		return f.direct.ContainsHash(&hash[0])
	}
	return f.contains(hash)
}

// TestAndAddHash is TestAndAdd for an external hash.
func (f *Filter) TestAndAddHash(lanes []uint64) bool {
	hash := f.given(lanes)
	if f.direct.WritesHashes() {
		if answer := f.direct.TestAndAddHash(&hash[0]); answer != blocked.Declined {
			return answer != 0
		}
	}
	return f.testAndAdd(hash)
}

// Locate returns the index of the key's block, and its bit in each partition.
func (f *Filter) Locate(key []byte) (block uint64, positions []uint64) {
	var room digest
	hash := f.hashOf(&room, key)
	return f.probe.locate(hash)
}

// LocateHash is Locate for an external hash.
func (f *Filter) LocateHash(lanes []uint64) (block uint64, positions []uint64) {
	hash := f.given(lanes)
	return f.probe.locate(hash)
}

func (f *Filter) addInteger(key uint64) {
	bytes := keys.Integer(key)
	f.addKey(bytes[:])
}

func (f *Filter) containsInteger(key uint64) bool {
	bytes := keys.Integer(key)
	return f.containsKey(bytes[:])
}

// These three are not inlined, so that a direct call does not pay for their frames.

//go:noinline
func (f *Filter) addKey(key []byte) {
	var room digest
	f.add(f.hashOf(&room, key))
}

//go:noinline
func (f *Filter) containsKey(key []byte) bool {
	var room digest
	return f.contains(f.hashOf(&room, key))
}

//go:noinline
func (f *Filter) testAndAddKey(key []byte) bool {
	var room digest
	return f.testAndAdd(f.hashOf(&room, key))
}

func (f *Filter) add(hash []uint64) {
	f.mustBeWritable()
	f.probe.add(hash)
	f.tally.add(1)
	runtime.KeepAlive(f)
}

func (f *Filter) contains(hash []uint64) bool {
	present := f.probe.contains(hash)
	runtime.KeepAlive(f)
	return present
}

func (f *Filter) testAndAdd(hash []uint64) bool {
	f.mustBeWritable()
	present := f.probe.testAndAdd(hash)
	if !present || f.traits.Kind == Counting { // where a remove undoes any add
		f.tally.add(1)
	}
	runtime.KeepAlive(f)
	return present
}

// hashOf hashes a key into room.
func (f *Filter) hashOf(room *digest, key []byte) []uint64 {
	f.mustTake(takesKeys)
	return f.hasher.sum(borrow(room), borrowSlice(key))
}

// given checks a hash that the caller made.
func (f *Filter) given(lanes []uint64) []uint64 {
	f.mustTake(takesHashes)
	if err := checkLanes(len(lanes)); err != nil {
		panic(err)
	}
	return borrowSlice(lanes)
}

var errNeedsHashes = failure(ErrExternalHash, "give it hashes, not keys")

// mustTake panics unless the filter is open and takes this kind of input.
func (f *Filter) mustTake(kind input) {
	if f.takes != kind {
		panic(f.wrongInput())
	}
}

func (f *Filter) wrongInput() error {
	if f.mustBeOpen(); f.takes == takesHashes {
		return errNeedsHashes
	}
	return invalid("the filter hashes keys with %v, and takes no hashes", f.shape.hash)
}
