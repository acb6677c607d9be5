package hashing

import (
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/xxh"
)

type xxhHasher struct{ xxh.Hasher }

func newXXHHasher(_ int, seed uint64) Hasher { return &xxhHasher{xxh.New(seed)} }

func (h *xxhHasher) Sum(room *Digest, key []byte) []uint64 {
	room[0] = h.Hasher.Sum(key)
	return room[:1]
}

func (h *xxhHasher) Lanes(*keys.Batch) int { return 1 }

func (h *xxhHasher) SumRun(dst []uint64, batch *keys.Batch, start, _ int) {
	h.SumMany(dst, batch, start)
}
