//go:build !purego

package xxh

import "github.com/ohbf/ohbf/internal/kernel"

// The kernels fill dst, which is a whole number of vectors and not empty.

//go:noescape
func sum8AVX512(dst []uint64, src *byte, secret uint64)

//go:noescape
func sum8AVX2(dst []uint64, src *byte, secret uint64)

// sum8Vectors hashes 8-byte keys into as much of dst as vectors can fill, and
// returns how much.
func (h *Hasher) sum8Vectors(dst []uint64, src *byte) int {
	n := len(dst) &^ 7
	switch {
	case n == 0 || h.level == kernel.Portable:
		return 0
	case h.level == kernel.AVX512:
		sum8AVX512(dst[:n], src, h.short)
	default:
		sum8AVX2(dst[:n], src, h.short)
	}
	return n
}
