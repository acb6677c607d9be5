package filter

import (
	"slices"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/xxh"
)

// These look a key up in arrays that belong to no Filter, as in a saved one.

// InArrays reports whether the stages that d describes may have the key. They lie end to end in
// arrays, the newest first. It has no answer if that takes more than the arrays, such as a clock.
func InArrays(d *shape.Description, arrays, key []byte) (present, answered bool) {
	if d.Kind.Expires() || d.Hash == hashing.External || d.Keys != (keyformat.Format{}) {
		return false, false
	}
	var room hashing.Digest
	hash := d.Hash.New(d.DigestSize(d.First()), d.Seed).Sum(borrow.Pointer(&room), borrow.Slice(key))
	for _, s := range slices.Backward(d.Stages) {
		size := d.Kind.Bytes(s.Shape)
		array := probe.New(s.Shape, d.Kind, bitarray.Over(arrays[:size]), nil, false)
		if arrays = arrays[size:]; array.Do(probe.Contains, hash, 0) {
			return true, true
		}
	}
	return false, true
}

// PrepareUsualBlocks lets InUsualBlocks answer.
func PrepareUsualBlocks() { probe.PrepareUsualBlocks() }

// InUsualBlocks is InArrays without the runtime, for one plain stage that gives a key one block
// and has XXH3. The sizes are as files store them. It may decline.
//
//direct:nosplit
func InUsualBlocks(words bitarray.Words, sizes []byte, seed uint64, key []byte) uint8 {
	if hasher := xxh.New(seed); len(key) <= xxh.MaxShort {
		if present, answered := probe.InUsualBlocks(words, sizes, hasher.SumShort(key)); answered {
			return Answer(present)
		}
	}
	return Declined
}
