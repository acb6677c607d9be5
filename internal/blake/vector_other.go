//go:build !amd64 || purego

package blake

import "github.com/ohbf/ohbf/internal/keys"

func (h *Hasher) sumVectors([]uint64, *keys.Batch, int, int) int { return 0 }
