// Package hashing turns keys into hashes. A new hash is a file here, and a row in the table below.
package hashing

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/memo"
)

// Hash is a hash function, by the number that files store.
type Hash uint8

// The hashes.
const (
	BLAKE2b  Hash = 1
	XXH3     Hash = 2
	External Hash = 3
)

var hashes = [256]struct {
	name string
	// A key gets as many bytes of hash as its filter needs, from least up to most.
	least, most int
	newHasher   func(digestSize int, seed uint64) Hasher
}{
	BLAKE2b:  {"blake2b", 1, 64, newBlakeHasher},
	XXH3:     {"xxh3", 8, 8, newXXHHasher},
	External: {"external", 0, 0, newExternalHasher},
}

// Known reports whether there is such a hash.
func (h Hash) Known() bool { return hashes[h].name != "" }

func (h Hash) String() string {
	if !h.Known() {
		return fmt.Sprintf("Hash(%d)", uint8(h))
	}
	return hashes[h].name
}

// DigestSize returns the bytes of hash that a key gets, if its filter needs so many.
func (h Hash) DigestSize(need int) int { return min(max(need, hashes[h].least), hashes[h].most) }

// Adjustable reports whether the digest's size follows the filter's need.
func (h Hash) Adjustable() bool { return hashes[h].least < hashes[h].most }

type hasherKey struct {
	hash       Hash
	level      kernel.Level // tests make filters for each kernel in one process
	digestSize uint8
	seed       uint64
}

var hashers memo.Table[hasherKey, Hasher]

// New returns the hasher for a digest of a size that DigestSize gave. Filters share it.
func (h Hash) New(digestSize int, seed uint64) Hasher {
	key := hasherKey{h, kernel.Active, uint8(digestSize), seed}
	hasher, seen := hashers.Get(key)
	if !seen {
		hasher = hashes[h].newHasher(digestSize, seed)
		hashers.Put(key, hasher)
	}
	return hasher
}

// Digest is room for the hash of one key.
type Digest = [8]uint64

// Hasher turns keys into hashes. A hash is 64-bit lanes, least significant first. Its methods
// must not keep their arguments: see package borrow.
type Hasher interface {
	// Sum hashes one key into room, and returns the lanes that it filled.
	Sum(room *Digest, key []byte) []uint64
	// Short returns what hashes keys without the runtime, or nil.
	Short() *Short
	// Lanes returns the number of lanes in each of the batch's hashes.
	Lanes(batch *keys.Batch) int
	// SumRun fills dst with the hashes of n of the batch's keys, from start on.
	// Lane j of key i goes to dst[j*n+i].
	SumRun(dst []uint64, batch *keys.Batch, start, n int)
}
