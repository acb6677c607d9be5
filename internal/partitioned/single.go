package partitioned

import "github.com/ohbf/ohbf/internal/bitarray"

// These calls for one hash need no runtime.

// Indexes is room for the bits of one hash, which makes some calls faster. It may be nil.
type Indexes = [64]uint32

// WantsRoom reports whether a lookup is one of those. An atomic add always is.
func (t *Tables) WantsRoom() bool { return t.uncached }

// position returns the hash's position within the partition.
//
//direct:nosplit
func (p *partition) position(hash []uint64) uint64 {
	if len(hash) == 1 {
		return p.size.Mod(hash[0])
	}
	return p.size.ModWide(hash)
}

// Add sets the hash's bits.
//
//direct:nosplit
func (t *Tables) Add(words bitarray.Words, hash []uint64) {
	if t.vectors.take(len(hash)) {
		t.vectors.add(words, hash, len(hash), 1)
		return
	}
	for i, parts := 0, t.parts; i < len(parts); i++ {
		words.Set(parts[i].start + parts[i].position(hash))
	}
}

// AddAtomic is Add for an array that others are using.
//
//direct:nosplit
func (t *Tables) AddAtomic(words bitarray.Words, hash []uint64, room *Indexes) {
	if room != nil && t.vectors.take(len(hash)) {
		t.vectors.locate(hash, room)
		for i := range t.parts {
			words.SetAtomic(uint64(room[i&63]))
		}
		return
	}
	for i, parts := 0, t.parts; i < len(parts); i++ {
		words.SetAtomic(parts[i].start + parts[i].position(hash))
	}
}

// Contains reports whether all the hash's bits are set. Where every probe waits for memory, it
// stops at the first clear bit: a mispredicted branch costs less than the probes that it saves.
//
//direct:nosplit
func (t *Tables) Contains(words bitarray.Words, hash []uint64, room *Indexes) bool {
	if t.vectors.take(len(hash)) && !t.uncached {
		return t.vectors.containsOne(words, hash)
	}
	if room != nil && t.vectors.take(len(hash)) {
		t.vectors.locate(hash, room)
		for i := range t.parts {
			if words.Bit(uint64(room[i&63])) == 0 {
				return false
			}
		}
		return true
	}
	if len(hash) == 1 && !t.uncached { // without a branch on each bit
		all := uint64(1)
		for i, parts := 0, t.parts; i < len(parts); i++ {
			all &= words.Bit(parts[i].start + parts[i].size.Mod(hash[0]))
		}
		return all == 1
	}
	for i, parts := 0, t.parts; i < len(parts); i++ {
		if words.Bit(parts[i].start+parts[i].size.ModWide(hash)) == 0 {
			return false
		}
	}
	return true
}

// TestAndAdd is Contains, then Add.
//
//direct:nosplit
func (t *Tables) TestAndAdd(words bitarray.Words, hash []uint64) bool {
	if t.vectors.take(len(hash)) {
		return t.vectors.testAndAddOne(words, hash)
	}
	all := uint64(1)
	for i, parts := 0, t.parts; i < len(parts); i++ {
		bit := parts[i].start + parts[i].position(hash)
		all &= words.Bit(bit)
		words.Set(bit)
	}
	return all == 1
}
