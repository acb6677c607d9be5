package fastmod

import (
	"fmt"
	"math/bits"
)

// maxRun bounds the values in one call to assembly, which cannot be preempted. It
// also keeps them in the first-level cache while a Set goes over its divisors.
const maxRun = 512

// ModMany sets dst[i] to the remainder of src[i]. The two may be one slice.
// It panics if dst is shorter than src.
func (d *Divisor) ModMany(dst, src []uint64) { d.ModWideMany(dst, src, 1) }

// ModWideMany reduces the len(src)/lanes planar values in src, into dst.
// With more than one lane the slices must not overlap.
// It panics if src does not hold whole values, or dst has no room for them.
func (d *Divisor) ModWideMany(dst, src []uint64, lanes int) {
	n := countValues(len(dst), len(src), lanes, 1)
	for i := 0; i < n; i += maxRun {
		d.reduce(dst[i:min(i+maxRun, n)], src[i:], lanes, n)
	}
}

// countValues checks the lengths of a batch and returns how many values it has.
func countValues(dst, src, lanes, divisors int) int {
	n := src
	if lanes != 1 {
		if lanes < 1 || src%lanes != 0 {
			panic(fmt.Sprintf("fastmod: %d words are not whole values of %d lanes", src, lanes))
		}
		n /= lanes
	}
	if uint64(dst) < uint64(n)*uint64(divisors) {
		panic(fmt.Sprintf("fastmod: dst has room for %d remainders, not %d×%d", dst, divisors, n))
	}
	return n
}

// reduce fills dst with remainders. Lane j of value i is src[j*stride+i].
func (d *Divisor) reduce(dst, src []uint64, lanes, stride int) {
	done := d.reduceVectors(dst, src, lanes, stride)
	dst, src = dst[done:], src[done:]
	switch {
	case len(dst) == 0:
	case lanes == 1:
		for i, x := range src[:len(dst)] {
			dst[i] = d.Mod(x)
		}
	case d.folds(lanes):
		d.fold(dst, src, lanes, stride)
	default:
		for i := range dst {
			dst[i] = d.modSpread(&src[i:][:(lanes-1)*stride+1][0], lanes, stride)
		}
	}
}

// fold is ModWide for a batch. It takes the same lane of every value in one pass,
// and keeps the partial sums in dst.
func (d *Divisor) fold(dst, src []uint64, lanes, stride int) {
	high, low, start := d.digits[0], d.digits[1], bias(lanes)
	for i, x := range src[:len(dst)] {
		dst[i] = start + share(x, high, low)
	}
	for j := 1; j < lanes-1; j++ {
		high, low = d.digits[j], d.digits[j+1]
		for i, x := range src[j*stride:][:len(dst)] {
			dst[i] += share(x, high, low)
		}
	}
	high, low, m := d.digits[lanes-1], d.digits[lanes], d.m
	for i, x := range src[(lanes-1)*stride:][:len(dst)] {
		dst[i], _ = bits.Mul64(dst[i]+share(x, high, low), m)
	}
}
