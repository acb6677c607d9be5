package filter

import (
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
)

// Do does an operation on one key. An error says that a stage could not be had; the operation
// is done all the same, and its answer holds.
func (f *Filter) Do(op probe.Op, key []byte) (present bool, err error) {
	if f.formats() {
		return f.doText(op, key)
	}
	var room hashing.Digest
	return f.do(op, f.hashOf(&room, key))
}

// doKey is Do for what is a key already, whatever the key format.
func (f *Filter) doKey(op probe.Op, key []byte) (present bool, err error) {
	var room hashing.Digest
	return f.do(op, f.hashOf(&room, key))
}

// Contains is Do for a lookup.
func (f *Filter) Contains(key []byte) (bool, error) { return f.Do(probe.Contains, key) }

// DoUint64 is Do for an integer.
func (f *Filter) DoUint64(op probe.Op, key uint64) (present bool, err error) {
	bytes := keys.Integer(key)
	return f.doKey(op, bytes[:])
}

// DoHash is Do for an external hash.
func (f *Filter) DoHash(op probe.Op, lanes []uint64) (present bool, err error) {
	return f.do(op, f.given(lanes))
}

func (f *Filter) do(op probe.Op, hash []uint64) (present bool, err error) {
	if op == probe.Contains && f.Timeless() != nil && f.first.ReadsInPlace() {
		present = f.first.Has(hash, 0, nil)
	} else if answer := f.tryQuickly(op, hash); answer != Declined {
		present = answer != 0
	} else if op == probe.Contains {
		present, err = f.contains(hash)
	} else {
		present, err = f.write(op, hash)
	}
	f.MustBeOpen()
	return present, err
}

// Locate returns the index of the key's first block, and its position in each partition there.
func (f *Filter) Locate(key []byte) (block uint64, positions []uint64) {
	if f.formats() {
		key = f.keyOf(nil, key)
	}
	var room hashing.Digest
	return f.locate(f.hashOf(&room, key))
}

// LocateHash is Locate for an external hash.
func (f *Filter) LocateHash(lanes []uint64) (block uint64, positions []uint64) {
	return f.locate(f.given(lanes))
}

func (f *Filter) locate(hash []uint64) (block uint64, positions []uint64) {
	var room [shape.MaxK]uint64
	s := f.first.Shape
	positions = append(positions, f.first.Positions(&room, hash)[:len(s.Sizes)]...)
	block = positions[0] / s.Span()
	start := block * s.Span()
	for i, size := range s.Sizes {
		positions[i] -= start
		start += size
	}
	return block, positions
}

// hashOf hashes a key into room.
func (f *Filter) hashOf(room *hashing.Digest, key []byte) []uint64 {
	f.mustTake(false)
	return f.hasher.Sum(borrow.Pointer(room), borrow.Slice(key))
}

// given checks a hash that the caller made.
func (f *Filter) given(lanes []uint64) []uint64 {
	f.mustTake(true)
	if err := keys.CheckLanes(len(lanes)); err != nil {
		panic(err)
	}
	return borrow.Slice(lanes)
}

// mustTake panics unless the filter takes hashes, or keys, as it is given.
func (f *Filter) mustTake(hashes bool) {
	if f == nil || hashes != (f.traits.Hash == hashing.External) {
		panic(f.wrongInput())
	}
}

func (f *Filter) wrongInput() error {
	if f.MustBeOpen(); f.traits.Hash == hashing.External {
		return errs.New(errs.ErrExternalHash, "give it hashes, not keys")
	}
	return errs.Invalid("the filter hashes keys with %v, and takes no hashes", f.traits.Hash)
}

// hashKernels are the direct kernels for an external hash, by operation.
var hashKernels = [...]func(*blocked.Direct, *uint64) uint8{
	probe.Add: (*blocked.Direct).AddHash, probe.Contains: (*blocked.Direct).ContainsHash,
	probe.TestAndAdd: (*blocked.Direct).TestAndAddHash,
}

// AnswerHash is DoHash by way of a direct kernel, if there is one. It leaves any error for Err.
func (f *Filter) AnswerHash(op probe.Op, lanes []uint64) bool {
	hash := f.given(lanes)
	if op == probe.Contains && f.direct.ReadsHashes() || op != probe.Remove && f.direct.WritesHashes() {
		if answer := hashKernels[op](&f.direct, &hash[0]); answer != blocked.Declined {
			return answer != 0
		}
	}
	present, _ := f.do(op, hash)
	return present
}
