package hashing

import (
	"encoding/binary"
	"hash"

	"github.com/zeebo/xxh3"
	"golang.org/x/crypto/blake2b"
)

// NewLong returns a hash for a key that is too long to hold, and comes in pieces. It agrees with
// the Hasher that New returns, which must not be External's.
func (h Hash) NewLong(digestSize int, seed uint64) hash.Hash {
	if h == XXH3 {
		return xxh3.NewSeed(seed)
	}
	var key []byte
	if seed != 0 {
		key = binary.LittleEndian.AppendUint64(key, seed)
	}
	long, _ := blake2b.New(digestSize, key) // which fails only for sizes that no filter has
	return long
}

// SumLong puts the hash of such a key in room, and returns the lanes that it filled.
func SumLong(room *Digest, long hash.Hash) []uint64 {
	if short, is := long.(hash.Hash64); is {
		return append(room[:0], short.Sum64())
	}
	var digest [blake2b.Size]byte
	lanes := room[:(len(long.Sum(digest[:0]))+7)/8]
	for i := range lanes {
		lanes[i] = binary.LittleEndian.Uint64(digest[8*i:])
	}
	return lanes
}
