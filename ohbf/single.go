package ohbf

import (
	"runtime"
	"sync"

	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Add adds a key.
func (f *Filter) Add(key []byte) {
	switch {
	case !f.quickWrite.Ready():
		f.onKey(opAdd, key)
		return
	case xxh.IsMedium(key):
		f.quickWrite.Add(f.xxh.SumMedium(key))
	default:
		f.quickWrite.Add(f.xxh.Sum(key))
	}
	*f.tally.first++
	runtime.KeepAlive(f)
}

// Contains reports whether the key may have been added. It is never false for
// a key that was.
func (f *Filter) Contains(key []byte) (present bool) {
	switch {
	case !f.quickRead.Ready():
		return f.onKey(opContains, key)
	case xxh.IsMedium(key):
		present = f.quickRead.Contains(f.xxh.SumMedium(key))
	default:
		present = f.quickRead.Contains(f.xxh.Sum(key))
	}
	runtime.KeepAlive(f)
	return present
}

// TestAndAdd adds a key, and reports whether it was there already.
func (f *Filter) TestAndAdd(key []byte) bool {
	if !f.quickWrite.Ready() {
		return f.onKey(opTestAndAdd, key)
	}
	return f.quickTestAndAdd(f.xxh.Sum(key))
}

// AddString is [Filter.Add] for the bytes of a string.
func (f *Filter) AddString(key string) { f.Add(keys.Bytes(key)) }

// ContainsString is [Filter.Contains] for the bytes of a string.
func (f *Filter) ContainsString(key string) bool { return f.Contains(keys.Bytes(key)) }

// TestAndAddString is [Filter.TestAndAdd] for the bytes of a string.
func (f *Filter) TestAndAddString(key string) bool { return f.TestAndAdd(keys.Bytes(key)) }

// AddUint64 is [Filter.Add] for an integer's 8 little-endian bytes.
// Convert a signed integer with uint64(int64(i)).
func (f *Filter) AddUint64(key uint64) {
	if !f.quickWrite.Ready() {
		f.onInteger(opAdd, key)
		return
	}
	f.quickWrite.Add(f.xxh.SumUint64(key))
	*f.tally.first++
	runtime.KeepAlive(f)
}

// ContainsUint64 is [Filter.Contains] for an integer.
func (f *Filter) ContainsUint64(key uint64) bool {
	if !f.quickRead.Ready() {
		return f.onInteger(opContains, key)
	}
	present := f.quickRead.Contains(f.xxh.SumUint64(key))
	runtime.KeepAlive(f)
	return present
}

// TestAndAddUint64 is [Filter.TestAndAdd] for an integer.
func (f *Filter) TestAndAddUint64(key uint64) bool {
	if !f.quickWrite.Ready() {
		return f.onInteger(opTestAndAdd, key)
	}
	return f.quickTestAndAdd(f.xxh.SumUint64(key))
}

func (f *Filter) quickTestAndAdd(hash uint64) bool {
	var fresh uint64
	present := f.quickWrite.TestAndAdd(hash)
	if !present {
		fresh = 1
	}
	*f.tally.first += fresh
	runtime.KeepAlive(f)
	return present
}

// AddHash is [Filter.Add] for a filter with an [External] hash. It takes the
// key's hash, as 1 to 64 lanes, least significant first.
func (f *Filter) AddHash(lanes ...uint64) { f.onHash(opAdd, f.external(lanes)) }

// ContainsHash is [Filter.Contains] for a filter with an [External] hash.
func (f *Filter) ContainsHash(lanes ...uint64) bool { return f.onHash(opContains, f.external(lanes)) }

// TestAndAddHash is [Filter.TestAndAdd] for a filter with an [External] hash.
func (f *Filter) TestAndAddHash(lanes ...uint64) bool {
	return f.onHash(opTestAndAdd, f.external(lanes))
}

// Positions returns the key's bit in each partition, counted from the
// partition's start. In the blocked layout they lie in block [Filter.Block].
func (f *Filter) Positions(key []byte) []uint64 {
	return f.positions(f.hashKey(new([blake.MaxLanes]uint64), key))
}

// PositionsHash is [Filter.Positions] for a filter with an [External] hash.
func (f *Filter) PositionsHash(lanes ...uint64) []uint64 { return f.positions(f.external(lanes)) }

// Block returns the index of the key's block, or 0 for the partitioned layout.
func (f *Filter) Block(key []byte) uint64 {
	return f.block(f.hashKey(new([blake.MaxLanes]uint64), key))
}

// BlockHash is [Filter.Block] for a filter with an [External] hash.
func (f *Filter) BlockHash(lanes ...uint64) uint64 { return f.block(f.external(lanes)) }

func (f *Filter) positions(hash []uint64) []uint64 {
	if f.blocked != nil {
		return f.blocked.Positions(hash[0])
	}
	return f.partitioned.Positions(hash)
}

func (f *Filter) block(hash []uint64) uint64 {
	if f.blocked != nil {
		return f.blocked.Block(hash[0])
	}
	return 0
}

type operation uint8

const (
	opAdd operation = iota
	opContains
	opTestAndAdd
)

// expect panics unless the filter is open and takes this kind of key.
func (f *Filter) expect(hashes bool) {
	switch hash := f.open().hash; {
	case hashes && hash != External:
		panic(invalid("the filter hashes keys with %v, and takes no hashes", hash))
	case !hashes && hash == External:
		panic(failure(ErrExternalHash, "give it hashes, not keys"))
	}
}

func (f *Filter) external(lanes []uint64) []uint64 {
	f.expect(true)
	if err := checkLanes(len(lanes)); err != nil {
		panic(err)
	}
	return lanes
}

func checkLanes(lanes int) error {
	if lanes < 1 || lanes > maxLanes {
		return invalid("a hash has from 1 to %d lanes, not %d", maxLanes, lanes)
	}
	return nil
}

func (f *Filter) hashKey(buffer *[blake.MaxLanes]uint64, key []byte) []uint64 {
	f.expect(false)
	if f.blake != nil {
		return f.blake.Sum(buffer, key)
	}
	buffer[0] = f.xxh.Sum(key)
	return buffer[:1]
}

func (f *Filter) onKey(op operation, key []byte) bool {
	var buffer [blake.MaxLanes]uint64
	return f.onHash(op, f.hashKey(&buffer, key))
}

func (f *Filter) onInteger(op operation, key uint64) bool {
	bytes := keys.Integer(key)
	return f.onKey(op, bytes[:])
}

func (f *Filter) onHash(op operation, hash []uint64) (present bool) {
	switch {
	case op == opContains:
		present = f.contains(hash)
	case op == opAdd:
		f.add(hash)
	case f.locks != nil:
		present = f.contains(hash) || f.addIfAbsent(hash)
	case f.blocked != nil:
		present = f.blocked.TestAndAdd(hash[0])
	default:
		present = f.partitioned.TestAndAdd(hash)
	}
	if op != opContains && !present {
		f.tally.add(1)
	}
	runtime.KeepAlive(f)
	return present
}

func (f *Filter) contains(hash []uint64) bool {
	if f.blocked != nil {
		return f.blocked.Contains(hash[0])
	}
	return f.partitioned.Contains(hash)
}

func (f *Filter) add(hash []uint64) {
	switch shared := f.locks != nil; {
	case f.blocked != nil && shared:
		f.blocked.AddAtomic(hash[0])
	case f.blocked != nil:
		f.blocked.Add(hash[0])
	case shared:
		f.partitioned.AddAtomic(hash)
	default:
		f.partitioned.Add(hash)
	}
}

// keyLocks serialise test-and-adds of one key. Atomic writes alone would let
// two callers each be first to a different bit, and both report the key as new.
type keyLocks [1 << lockBits]sync.Mutex

const lockBits = 10

// addIfAbsent is test-and-add on a concurrent filter.
func (f *Filter) addIfAbsent(hash []uint64) (present bool) {
	lock := &f.locks[hash[0]*0x9e3779b97f4a7c15>>(64-lockBits)]
	lock.Lock()
	defer lock.Unlock() // a fault on a truncated mapped file can be a panic
	if present = f.contains(hash); !present {
		f.add(hash)
	}
	return present
}
