// Package blake is BLAKE2b (RFC 7693) with the digest as 64-bit lanes, least
// significant first.
//
// A short key is compressed here, starting from a state that already holds the
// seed. A long one goes through x/crypto. A batch puts one key in each lane of a
// vector.
package blake

import (
	"encoding/binary"

	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
)

// Limits of a digest.
const (
	MaxSize  = blake2b.Size
	MaxLanes = MaxSize / 8
)

const (
	blockSize  = blake2b.BlockSize
	blockWords = blockSize / 8
	seedSize   = 8 // in bytes, as BLAKE2b's key
)

// Hasher hashes with one digest size and seed. It never changes, so it is safe
// for concurrent use.
type Hasher struct {
	// initial is the state before a key's first block. A seed has a block of its
	// own, which comes first and is already part of this state.
	initial [8]uint64
	// prefix is the number of bytes that initial has taken in: 0, or one block.
	prefix uint64
	seed   uint64
	// lastLane has a one for each bit of the last lane that is part of the digest.
	lastLane uint64
	size     uint8
	level    kernel.Level
}

// unseeded holds the hashers that filters without a seed share, by digest size.
var unseeded = func() (hashers [MaxSize + 1]Hasher) {
	for size := 1; size <= MaxSize; size++ {
		hashers[size] = prepare(size, 0)
	}
	return hashers
}()

// New returns the hasher for a digest of size bytes, from 1 to MaxSize.
// A seed other than 0 is the BLAKE2b key.
func New(size int, seed uint64) *Hasher {
	if shared := &unseeded[size]; seed == 0 && shared.level == kernel.Active {
		return shared
	}
	h := prepare(size, seed)
	return &h
}

func prepare(size int, seed uint64) Hasher {
	h := Hasher{seed: seed, lastLane: ^uint64(0) >> (-size & 7 * 8), size: uint8(size), level: kernel.Active}
	h.initial = h.parameters()
	if seed != 0 {
		h.prefix = blockSize
		compress(&h.initial, &[blockWords]uint64{seed}, blockSize, false)
	}
	return h
}

// parameters returns the state before any block: the initial words, combined
// with the digest's size, the seed's size, and a fanout and depth of 1.
func (h *Hasher) parameters() [8]uint64 {
	state := iv
	state[0] ^= 1<<24 | 1<<16 | uint64(h.size)
	if h.seed != 0 {
		state[0] ^= seedSize << 8
	}
	return state
}

// Lanes returns the number of lanes in a digest.
func (h *Hasher) Lanes() int { return (int(h.size) + 7) / 8 }

// Sum hashes key into dst and returns the lanes that hold the digest.
func (h *Hasher) Sum(dst *[MaxLanes]uint64, key []byte) []uint64 {
	if len(key) == 0 && h.seed != 0 { // the seed's own block is the last
		*dst = h.parameters()
		compress(dst, &[blockWords]uint64{h.seed}, blockSize, true)
	} else {
		h.hashRest(dst, &h.initial, h.prefix, key)
	}
	return h.trim(dst)
}

// trim cuts a key's last state down to its digest.
func (h *Hasher) trim(state *[8]uint64) []uint64 {
	lanes := state[:h.Lanes()]
	lanes[len(lanes)-1] &= h.lastLane
	return lanes
}

// hashRestPortable sets dst to a key's last state. It starts from a state that
// has taken in count bytes, and takes in the rest.
func hashRestPortable(dst, state *[8]uint64, count uint64, rest []byte) {
	if len(rest) > blockSize {
		hashRestByLibrary(dst, state, count, rest)
		return
	}
	var padded [blockSize]byte
	var message [blockWords]uint64
	for i := range (copy(padded[:], rest) + 7) / 8 {
		message[i] = binary.LittleEndian.Uint64(padded[8*i:])
	}
	*dst = *state
	compress(dst, &message, count+uint64(len(rest)), true)
}

// SumMany hashes n of the batch's keys, from start on. Lane j of key start+i
// goes to dst[j*n+i].
func (h *Hasher) SumMany(dst []uint64, batch *keys.Batch, start, n int) {
	if h.sumVectors(dst, batch, start, n) {
		return
	}
	var digest [MaxLanes]uint64
	for i := range n {
		if batch.Kind == keys.Integers {
			key := keys.Integer(batch.Words[start+i])
			scatter(dst[i:], n, h.Sum(&digest, key[:]))
		} else {
			scatter(dst[i:], n, h.Sum(&digest, batch.At(start+i)))
		}
	}
}

// scatter writes lane j to dst[j*stride].
func scatter(dst []uint64, stride int, lanes []uint64) {
	for j, lane := range lanes {
		dst[j*stride] = lane
	}
}
