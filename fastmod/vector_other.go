//go:build !amd64 || purego

package fastmod

func (d *Divisor) reduceVectors(_, _ []uint64, _, _ int) int { return 0 }
