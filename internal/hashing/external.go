package hashing

import "github.com/ohbf/ohbf/internal/keys"

// externalHasher passes on the hashes that the caller made.
type externalHasher struct{}

func newExternalHasher(int, uint64) Hasher { return externalHasher{} }

func (externalHasher) Sum(*Digest, []byte) []uint64 { panic("hashing: an external hash takes no keys") }

func (externalHasher) Short() *Short { return nil }

func (externalHasher) Lanes(batch *keys.Batch) int { return batch.Width }

// SumRun copies only the lowest lanes, if dst has no room for more.
func (externalHasher) SumRun(dst []uint64, batch *keys.Batch, start, n int) {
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
