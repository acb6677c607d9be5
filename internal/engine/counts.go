package engine

import (
	"math"
	"runtime"
)

// Len returns the number of adds, duplicates included, less any removes.
func (f *Filter) Len() uint64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	_, sum := f.tally.read()
	if f.traits.Kind == Counting && int64(sum) < 0 {
		return 0 // there have been more removes than adds
	}
	return min(sum, maxLen)
}

// ExpectedFPRate returns the false-positive rate that the layout's formula predicts.
func (f *Filter) ExpectedFPRate() float64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	return f.contents.expectedRate(f)
}

// FillRatio returns the share of the partitions' positions that are set.
func (f *Filter) FillRatio() float64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	set, all := f.contents.fill(f)
	return float64(set) / float64(all)
}

// CurrentFPRate returns the chance that a key never added is reported present.
func (f *Filter) CurrentFPRate() float64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	return f.probe.currentRate()
}

// Overfull reports whether the current rate is over 1.5 times the one asked for, and
// whether that one is known.
func (f *Filter) Overfull() (overfull, known bool) {
	if f.Traits().Rate == 0 {
		return false, false
	}
	return f.CurrentFPRate() > 1.5*f.traits.Rate, true
}

// ApproxCount estimates the number of distinct keys.
func (f *Filter) ApproxCount() float64 {
	f.mustBeOpen()
	defer runtime.KeepAlive(f)
	return f.contents.approxCount(f)
}

// keysThatSet returns the number of distinct keys that is expected to set this many positions.
func (s Shape) keysThatSet(ones uint64) float64 {
	if ones >= s.usablePositions() {
		return math.Inf(1)
	}
	// Solve for the n that is expected to leave this many bits clear. That
	// number is convex in n, so Newton's method climbs to it from below.
	zeros, copies := float64(s.usablePositions()-ones), float64(max(1, s.blocks))
	var n float64
	for {
		var expected, slope float64
		for _, size := range s.sizes {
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
