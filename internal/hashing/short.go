package hashing

import (
	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Short hashes the keys that can be hashed without the runtime. A hash need not be here: its keys
// then take the ordinary way, as all do with a nil Short.
type Short struct {
	xxh   *xxh.Hasher
	blake *blake.Hasher
}

// Spare is room that a hash may work in.
type Spare = blake.Block

// XXH3 returns that hasher if it is the one, so that a caller can save a step.
func (s *Short) XXH3() *xxh.Hasher {
	if s == nil {
		return nil
	}
	return s.xxh
}

// Sum is Hasher's, but gives no lanes for a key that it cannot hash. It may overwrite spare.
//
//direct:nosplit
func (s *Short) Sum(room *Digest, spare *Spare, key []byte) []uint64 {
	switch {
	case s == nil:
	case s.xxh != nil && len(key) <= xxh.MaxShort:
		room[0] = s.xxh.SumShort(key)
		return room[:1]
	case s.blake != nil && len(key) <= blake.MaxShort:
		return s.blake.SumShort(room, spare, key)
	}
	return nil
}
