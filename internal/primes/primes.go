// Package primes finds windows of consecutive primes without a sieve.
package primes

import (
	"math/bits"
	"slices"
)

// witnesses decide the Miller–Rabin test for every 64-bit number.
var witnesses = []uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}

// Is reports whether n is prime.
func Is(n uint64) bool {
	for _, p := range witnesses {
		if n%p == 0 {
			return n == p
		}
	}
	if n < 41*41 {
		return n > 1
	}
	enough := witnesses
	if n < 3_215_031_751 { // the least composite that passes 2, 3, 5 and 7
		enough = witnesses[:4]
	}
	return !slices.ContainsFunc(enough, func(a uint64) bool { return provesComposite(a, n) })
}

func provesComposite(a, n uint64) bool {
	mul := func(x, y uint64) uint64 {
		high, low := bits.Mul64(x, y)
		_, r := bits.Div64(high, low, n)
		return r
	}
	twos := bits.TrailingZeros64(n - 1)
	x := uint64(1)
	for e := (n - 1) >> twos; e > 0; e, a = e>>1, mul(a, a) {
		if e&1 == 1 {
			x = mul(x, a)
		}
	}
	if x == 1 {
		return false
	}
	for range twos {
		if x == n-1 {
			return false
		}
		x = mul(x, x)
	}
	return true
}

// From returns the first k primes that are at least start.
func From(start uint64, k int) []uint64 {
	window := make([]uint64, 0, k)
	for n := start; len(window) < k; n++ {
		if Is(n) {
			window = append(window, n)
		}
	}
	return window
}

// Nearest returns the k consecutive primes whose sum is nearest target, and on
// a tie the smaller ones.
func Nearest(target uint64, k int) []uint64 {
	// This window's sum is at least target, and sums fall as it slides down.
	window := From(target/uint64(k)+1, k)
	var sum uint64
	for _, p := range window {
		sum += p
	}
	for sum > target && window[0] > 2 {
		below := window[0] - 1
		for !Is(below) {
			below--
		}
		lower := sum - window[k-1] + below
		if lower < target && target-lower > sum-target {
			break
		}
		copy(window[1:], window)
		window[0], sum = below, lower
	}
	return window
}
