//go:build !amd64 || purego

package blake

import "github.com/ohbf/ohbf/internal/keys"

func (*Hasher) oneBlock(out, in *[8]uint64, message *[blockWords]uint64, _ int, count, final uint64) {
	compress(out, in, message, count, final)
}

func (h *Hasher) sumVectors([]uint64, *keys.Batch, int, int) bool { return false }
