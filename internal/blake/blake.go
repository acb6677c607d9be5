// Package blake is BLAKE2b (RFC 7693) with the digest as 64-bit lanes, least
// significant first.
//
// A short key is compressed here, starting from a state that already holds the
// seed. A long one goes through x/crypto. A batch puts one key in each lane of a
// vector.
package blake

import (
	"encoding/binary"
	"runtime"
	"unsafe"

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
	// empty is the last state of the empty key, for which a seed's own block is the last.
	empty *[8]uint64
	// lastLane has a one for each bit of the last lane that is part of the digest.
	lastLane uint64
	size     uint8
	level    kernel.Level
}

// New returns the hasher for a digest of size bytes, from 1 to MaxSize.
// A seed other than 0 is the BLAKE2b key.
func New(size int, seed uint64) *Hasher {
	h := &Hasher{seed: seed, lastLane: ^uint64(0) >> (-size & 7 * 8), size: uint8(size), level: kernel.Active}
	h.initial = h.parameters()
	if seed != 0 {
		h.prefix = blockSize
		h.empty = new([8]uint64)
		compress(h.empty, &h.initial, &[blockWords]uint64{seed}, blockSize, ^uint64(0))
		compress(&h.initial, &h.initial, &[blockWords]uint64{seed}, blockSize, 0)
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

// Block is room for one block of a key.
type Block = [blockWords]uint64

// MaxShort is the length of the longest key that SumShort takes. Beyond it, the cost of calling
// x/crypto no longer matters.
const MaxShort = 8 * blockSize

// Sum hashes key into dst and returns the lanes that hold the digest.
func (h *Hasher) Sum(dst *[MaxLanes]uint64, key []byte) []uint64 {
	if len(key) <= h.longestHere() {
		var room Block
		return h.SumShort(dst, &room, key)
	}
	hashRestByLibrary(dst, &h.initial, h.prefix, key)
	return h.trim(dst)
}

// longestHere returns the length up to which this package is faster than x/crypto.
func (h *Hasher) longestHere() int {
	if h.level == kernel.Portable {
		return blockSize
	}
	return MaxShort
}

// SumShort is Sum for a key of at most MaxShort bytes. It needs no runtime.
//
//direct:nosplit
func (h *Hasher) SumShort(dst *[MaxLanes]uint64, room *Block, key []byte) []uint64 {
	if len(key) == 0 && h.seed != 0 {
		for i := range dst {
			dst[i] = h.empty[i]
		}
	} else {
		h.hashShortRest(dst, &h.initial, room, h.prefix, key)
	}
	return h.trim(dst)
}

// trim cuts a key's last state down to its digest.
func (h *Hasher) trim(state *[8]uint64) []uint64 {
	last := (h.size - 1) / 8 & 7
	state[last] &= h.lastLane
	return state[:last+1]
}

//direct:nosplit
func (h *Hasher) hashShortRest(dst, state *[8]uint64, message *Block, count uint64, rest []byte) {
	for ; len(rest) > blockSize; state, rest = dst, rest[blockSize:] {
		count += blockSize
		h.oneBlock(dst, state, wholeBlock(message, (*[blockSize]byte)(rest)), blockSize, count, 0)
	}
	for i := range message {
		message[i] = 0
	}
	p, words := unsafe.Pointer(unsafe.SliceData(rest)), len(rest)>>3
	for i := range words {
		message[i&(blockWords-1)] = binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, 8*i))[:])
	}
	if n := len(rest) & 7; n != 0 {
		message[words&(blockWords-1)] = lastBytes(p, len(rest), n)
	}
	h.oneBlock(dst, state, message, len(rest), count+uint64(len(rest)), ^uint64(0))
}

// wholeBlock returns a block as words: where it lies if the CPU reads them so, or else in room.
func wholeBlock(room *[blockWords]uint64, block *[blockSize]byte) *[blockWords]uint64 {
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		return (*[blockWords]uint64)(unsafe.Pointer(block))
	}
	for i := range room {
		room[i] = binary.LittleEndian.Uint64(block[8*i:])
	}
	return room
}

// lastBytes returns the last n bytes of a key, from 1 to 7, reading nothing outside it.
//
//direct:nosplit
func lastBytes(key unsafe.Pointer, length, n int) uint64 {
	switch {
	case length >= 8:
		return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(key, length-8))[:]) >> (-n * 8 & 63)
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32((*[4]byte)(key)[:])) |
			uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(key, n-4))[:]))<<((n-4)*8&63)
	}
	return uint64(*(*byte)(key)) | uint64(*(*byte)(unsafe.Add(key, n/2)))<<(n/2*8&63) | uint64(*(*byte)(unsafe.Add(key, n-1)))<<((n-1)*8&63)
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
