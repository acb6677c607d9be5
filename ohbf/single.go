package ohbf

import (
	"github.com/ohbf/ohbf/internal/keys"
)

// Add adds a key.
func (f *Filter) Add(key []byte) { f.core.Add(key) }

// Contains reports whether the key may have been added. It is never false for
// a key that was.
func (f *Filter) Contains(key []byte) bool { return f.core.Contains(key) }

// TestAndAdd adds a key, and reports whether it was there already.
func (f *Filter) TestAndAdd(key []byte) bool { return f.core.TestAndAdd(key) }

// AddString is [Filter.Add] for the bytes of a string.
func (f *Filter) AddString(key string) { f.Add(keys.Bytes(key)) }

// ContainsString is [Filter.Contains] for the bytes of a string.
func (f *Filter) ContainsString(key string) bool { return f.Contains(keys.Bytes(key)) }

// TestAndAddString is [Filter.TestAndAdd] for the bytes of a string.
func (f *Filter) TestAndAddString(key string) bool { return f.TestAndAdd(keys.Bytes(key)) }

// AddUint64 is [Filter.Add] for an integer's 8 little-endian bytes.
// Convert a signed integer with uint64(int64(i)).
func (f *Filter) AddUint64(key uint64) { f.core.AddUint64(key) }

// ContainsUint64 is [Filter.Contains] for an integer.
func (f *Filter) ContainsUint64(key uint64) bool { return f.core.ContainsUint64(key) }

// TestAndAddUint64 is [Filter.TestAndAdd] for an integer.
func (f *Filter) TestAndAddUint64(key uint64) bool { return f.core.TestAndAddUint64(key) }

// AddHash is [Filter.Add] for a filter with an [External] hash. It takes the
// key's hash, as 1 to 64 lanes, least significant first.
func (f *Filter) AddHash(lanes ...uint64) { f.core.AddHash(lanes) }

// ContainsHash is [Filter.Contains] for a filter with an [External] hash.
func (f *Filter) ContainsHash(lanes ...uint64) bool { return f.core.ContainsHash(lanes) }

// TestAndAddHash is [Filter.TestAndAdd] for a filter with an [External] hash.
func (f *Filter) TestAndAddHash(lanes ...uint64) bool { return f.core.TestAndAddHash(lanes) }

// Positions returns the key's bit in each partition, counted from the
// partition's start. In the blocked layout they lie in block [Filter.Block].
func (f *Filter) Positions(key []byte) []uint64 {
	_, positions := f.core.Locate(key)
	return positions
}

// PositionsHash is [Filter.Positions] for a filter with an [External] hash.
func (f *Filter) PositionsHash(lanes ...uint64) []uint64 {
	_, positions := f.core.LocateHash(lanes)
	return positions
}

// Block returns the index of the key's block, or 0 for the partitioned layout.
func (f *Filter) Block(key []byte) uint64 {
	block, _ := f.core.Locate(key)
	return block
}

// BlockHash is [Filter.Block] for a filter with an [External] hash.
func (f *Filter) BlockHash(lanes ...uint64) uint64 {
	block, _ := f.core.LocateHash(lanes)
	return block
}
