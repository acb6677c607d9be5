//go:build !amd64 || purego

package blake

import "github.com/ohbf/ohbf/internal/keys"

func (h *Hasher) lastBlock(dst, state *[8]uint64, count uint64, block []byte) {
	lastBlockPortable(dst, state, count, block)
}

func (h *Hasher) sumVectors([]uint64, *keys.Batch, int, int) bool { return false }
