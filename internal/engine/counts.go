package engine

import (
	"math"
	"runtime"
)

// Len returns the number of adds, duplicates included.
func (f *Filter) Len() uint64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	return f.tally.len()
}

// ExpectedFPRate returns the false-positive rate that the layout's formula
// predicts for [Filter.Len] distinct keys.
func (f *Filter) ExpectedFPRate() float64 { return f.Shape().Rate(f.Len()) }

// FillRatio returns the share of the partitions' bits that are set.
func (f *Filter) FillRatio() float64 {
	return float64(f.ones()) / float64(f.shape.usableBits())
}

// CurrentFPRate returns the chance that a key never added is reported present.
func (f *Filter) CurrentFPRate() float64 {
	defer runtime.KeepAlive(f)
	f.mustBeOpen()
	return f.probe.currentRate()
}

// ApproxCount estimates the number of distinct keys.
func (f *Filter) ApproxCount() float64 {
	ones := f.ones()
	if ones >= f.shape.usableBits() {
		return math.Inf(1)
	}
	// Solve for the n that is expected to leave this many bits clear. That
	// number is convex in n, so Newton's method climbs to it from below.
	zeros, copies := float64(f.shape.usableBits()-ones), float64(max(1, f.shape.blocks))
	var n float64
	for {
		var expected, slope float64
		for _, size := range f.shape.sizes {
			bits := copies * float64(size)
			decay := math.Log1p(-1 / bits)
			left := bits * math.Exp(n*decay)
			expected, slope = expected+left, slope+left*decay
		}
		step := (zeros - expected) / slope
		if step <= 1e-12*n {
			return n
		}
		n += step
	}
}

func (f *Filter) ones() uint64 {
	defer runtime.KeepAlive(f)
	return f.words.Count(0, f.Shape().BitCount())
}
