//go:build !amd64 || purego

package blake

import "github.com/ohbf/ohbf/internal/keys"

func (h *Hasher) hashRest(dst, state *[8]uint64, count uint64, rest []byte) {
	hashRestPortable(dst, state, count, rest)
}

func (h *Hasher) sumVectors([]uint64, *keys.Batch, int, int) bool { return false }
