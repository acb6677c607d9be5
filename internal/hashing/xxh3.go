package hashing

import (
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/xxh"
)

type xxhHasher struct {
	xxh.Hasher
	short Short
}

func newXXHHasher(_ int, seed uint64) Hasher {
	h := &xxhHasher{Hasher: xxh.New(seed)}
	h.short.xxh = &h.Hasher
	return h
}

func (h *xxhHasher) Short() *Short { return &h.short }

func (h *xxhHasher) Sum(room *Digest, key []byte) []uint64 {
	room[0] = h.Hasher.Sum(key)
	return room[:1]
}

func (h *xxhHasher) Lanes(*keys.Batch) int { return 1 }

func (h *xxhHasher) SumRun(dst []uint64, batch *keys.Batch, start, _ int) {
	h.SumMany(dst, batch, start)
}
