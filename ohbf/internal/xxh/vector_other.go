//go:build !amd64 || purego

package xxh

func (h *Hasher) sum8Vectors([]uint64, *byte) int { return 0 }
