//go:build !purego

package fastmod

import "github.com/ohbf/ohbf/internal/kernel"

// The kernels are Divisor.fold with a fraction of 52 bits (IFMA) or 32 bits, so
// they take only smaller divisors.
// Each fills dst, which is a whole number of vectors and not empty.

//go:noescape
func foldIFMA(d *Divisor, dst []uint64, src *uint64, lanes uint8, stride int)

//go:noescape
func foldAVX512(d *Divisor, dst []uint64, src *uint64, lanes uint8, stride int)

//go:noescape
func foldAVX2(d *Divisor, dst []uint64, src *uint64, lanes uint8, stride int)

// reduceVectors fills as much of dst as vectors can, and returns how much.
func (d *Divisor) reduceVectors(dst, src []uint64, lanes, stride int) int {
	if lanes > foldLanes || d.m >= 1<<40 {
		return 0
	}
	// A kernel is exact while m times its worst error is less than one. The worst
	// error, in units of the fraction's last bit, is 2^12+2 for each lane with IFMA,
	// and otherwise 2 for each lane and 1 more.
	n := 0
	switch width := uint64(lanes); {
	case d.level == kernel.IFMA && d.m*width*(1<<12+2) < 1<<52:
		if n = len(dst) &^ 7; n > 0 {
			foldIFMA(d, dst[:n], &src[0], uint8(lanes), stride)
		}
	case d.m*(2*width+1) >= 1<<32: // too large for any kernel
	case d.level >= kernel.AVX512:
		if n = len(dst) &^ 7; n > 0 {
			foldAVX512(d, dst[:n], &src[0], uint8(lanes), stride)
		}
	case d.level == kernel.AVX2:
		if n = len(dst) &^ 3; n > 0 {
			foldAVX2(d, dst[:n], &src[0], uint8(lanes), stride)
		}
	}
	return n
}
