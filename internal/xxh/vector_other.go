//go:build !amd64 || purego

package xxh

import "github.com/ohbf/ohbf/internal/keys"

func (h *Hasher) sumByKernel([]uint64, *keys.Batch, int) (done int, skipped uint64) { return 0, 0 }
