package hashing

import (
	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/keys"
)

type blakeHasher struct{ *blake.Hasher }

func newBlakeHasher(size int, seed uint64) Hasher { return blakeHasher{blake.New(size, seed)} }

func (h blakeHasher) Lanes(*keys.Batch) int { return h.Hasher.Lanes() }

func (h blakeHasher) SumRun(dst []uint64, batch *keys.Batch, start, n int) {
	h.SumMany(dst, batch, start, n)
}
