// Package blake is BLAKE2b with the digest as 64-bit lanes, least significant
// first. One key goes through x/crypto; a batch puts a key in each vector lane.
package blake

import (
	"encoding/binary"
	"hash"
	"sync"

	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/internal/keys"
)

// Limits of a digest.
const (
	MaxSize  = blake2b.Size
	MaxLanes = MaxSize / 8
)

// Hasher hashes with one digest size and seed. It is safe for concurrent use.
type Hasher struct {
	size   int
	seed   uint64
	states sync.Pool
	vectors
}

// state is what one call needs. Whatever is passed to hash.Hash escapes to the
// heap, so the caller's key goes through buffer and can stay on its stack.
type state struct {
	hash   hash.Hash
	digest [MaxSize]byte
	buffer [8 * blake2b.BlockSize]byte
}

// New returns the hasher for a digest of size bytes, from 1 to MaxSize.
// A seed other than 0 is the BLAKE2b key.
func New(size int, seed uint64) *Hasher {
	h := &Hasher{size: size, seed: seed}
	h.states.New = func() any {
		var key []byte
		if seed != 0 {
			key = binary.LittleEndian.AppendUint64(nil, seed)
		}
		digest, err := blake2b.New(size, key)
		if err != nil {
			panic(err)
		}
		return &state{hash: digest}
	}
	h.prepareVectors()
	return h
}

// Lanes returns the number of lanes in a digest.
func (h *Hasher) Lanes() int { return (h.size + 7) / 8 }

// Sum hashes key into dst and returns the lanes that it filled.
func (h *Hasher) Sum(dst *[MaxLanes]uint64, key []byte) []uint64 {
	s := h.states.Get().(*state)
	s.hash.Reset()
	for len(key) > 0 {
		n := copy(s.buffer[:], key)
		s.hash.Write(s.buffer[:n])
		key = key[n:]
	}
	s.hash.Sum(s.digest[:0]) // the bytes past size stay zero
	lanes := dst[:h.Lanes()]
	for j := range lanes {
		lanes[j] = binary.LittleEndian.Uint64(s.digest[8*j:])
	}
	h.states.Put(s)
	return lanes
}

// SumMany hashes n of the batch's keys, from start on. Lane j of key start+i
// goes to dst[j*n+i].
func (h *Hasher) SumMany(dst []uint64, batch *keys.Batch, start, n int) {
	for i := h.sumVectors(dst, batch, start, n); i < n; i++ {
		h.sumInto(dst[i:], n, batch, start+i)
	}
}

// sumInto hashes key i of the batch, with lane j going to dst[j*stride].
func (h *Hasher) sumInto(dst []uint64, stride int, batch *keys.Batch, i int) {
	var digest [MaxLanes]uint64
	var lanes []uint64
	if batch.Kind == keys.Integers {
		key := keys.Integer(batch.Words[i])
		lanes = h.Sum(&digest, key[:])
	} else {
		lanes = h.Sum(&digest, batch.At(i))
	}
	for j, lane := range lanes {
		dst[j*stride] = lane
	}
}
