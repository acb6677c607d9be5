package hashing

import (
	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/keys"
)

type blakeHasher struct {
	*blake.Hasher
	short Short
}

func newBlakeHasher(size int, seed uint64) Hasher {
	h := blake.New(size, seed)
	return &blakeHasher{h, Short{blake: h}}
}

func (h *blakeHasher) Short() *Short { return &h.short }

func (h *blakeHasher) Lanes(*keys.Batch) int { return h.Hasher.Lanes() }

func (h *blakeHasher) SumRun(dst []uint64, batch *keys.Batch, start, n int) {
	h.SumMany(dst, batch, start, n)
}
