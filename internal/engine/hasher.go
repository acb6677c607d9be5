package engine

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Hash is a hash function, by the number that files store.
type Hash uint8

// The hashes.
const (
	BLAKE2b  Hash = 1
	XXH3     Hash = 2
	External Hash = 3
)

// MaxLanes is the most 64-bit lanes that an external hash has.
const MaxLanes = 64

// hashes describes each hash, by its number.
var hashes = [256]struct {
	name  string
	takes input
	// digestLimit is the most bytes that it gives a key. If adjustable, it gives
	// only as many as the layout needs.
	digestLimit int
	adjustable  bool
	newHasher   func(digestSize int, seed uint64) hasher
}{
	BLAKE2b:  {"blake2b", takesKeys, blake.MaxSize, true, newBlakeHasher},
	XXH3:     {"xxh3", takesKeys, 8, false, newXXHHasher},
	External: {"external", takesHashes, 0, false, newExternalHasher},
}

func (h Hash) known() bool { return hashes[h].name != "" }

func (h Hash) takes() input { return hashes[h].takes }

func (h Hash) String() string {
	if !h.known() {
		return fmt.Sprintf("Hash(%d)", uint8(h))
	}
	return hashes[h].name
}

// input is what a filter's callers give it.
type input uint8

const (
	takesNothing input = iota // a closed filter
	takesKeys
	takesHashes
)

// digest is room for the hash of one key.
type digest = [blake.MaxLanes]uint64

// hasher turns keys into hashes. A hash is 64-bit lanes, least significant
// first. Its methods must not keep their arguments: see borrow.
type hasher interface {
	// sum hashes one key into room, and returns the lanes that it filled.
	sum(room *digest, key []byte) []uint64
	// lanes returns the number of lanes in each of the batch's hashes.
	lanes(batch *keys.Batch) int
	// sumRun fills dst with the hashes of n of the batch's keys, from start on.
	// Lane j of key i goes to dst[j*n+i].
	sumRun(dst []uint64, batch *keys.Batch, start, n int)
}

type blakeHasher struct{ *blake.Hasher }

func newBlakeHasher(size int, seed uint64) hasher { return blakeHasher{blake.New(size, seed)} }

func (h blakeHasher) sum(room *digest, key []byte) []uint64 { return h.Sum(room, key) }

func (h blakeHasher) lanes(*keys.Batch) int { return h.Lanes() }

func (h blakeHasher) sumRun(dst []uint64, batch *keys.Batch, start, n int) {
	h.SumMany(dst, batch, start, n)
}

type xxhHasher struct{ xxh.Hasher }

func newXXHHasher(_ int, seed uint64) hasher { return &xxhHasher{xxh.New(seed)} }

func (h *xxhHasher) sum(room *digest, key []byte) []uint64 {
	room[0] = h.Sum(key)
	return room[:1]
}

func (h *xxhHasher) lanes(*keys.Batch) int { return 1 }

func (h *xxhHasher) sumRun(dst []uint64, batch *keys.Batch, start, _ int) {
	h.SumMany(dst, batch, start)
}

// externalHasher passes on the hashes that the caller made.
type externalHasher struct{}

func newExternalHasher(int, uint64) hasher { return externalHasher{} }

func (externalHasher) sum(*digest, []byte) []uint64 { panic(errNeedsHashes) }

func (externalHasher) lanes(batch *keys.Batch) int { return batch.Width }

// sumRun copies only the lowest lanes, if dst has no room for more.
func (externalHasher) sumRun(dst []uint64, batch *keys.Batch, start, n int) {
	if batch.Width == 1 {
		copy(dst, batch.Words[start:])
		return
	}
	lanes := len(dst) / n
	for i := range n {
		for j, lane := range batch.Words[(start+i)*batch.Width:][:lanes] {
			dst[j*n+i] = lane
		}
	}
}
