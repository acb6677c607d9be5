// Package kernel chooses, once, the instruction set that every package uses.
package kernel

import (
	"os"
	"slices"
	"strings"
)

// Level is an instruction set. Each level includes the ones below it.
type Level uint8

// The levels, weakest first.
const (
	Portable Level = iota
	AVX2
	AVX512
	// IFMA is AVX512 with 52-bit multiplies and vector bit counts. Users know
	// both as avx512.
	IFMA
)

var names = []string{"portable", "avx2", "avx512"}

func (l Level) String() string { return names[min(l, AVX512)] }

// Best is the highest level that this CPU and this build can run.
var Best = detect()

// Active is the level that constructors use. Only tests assign to it.
var Active = capped(Best, os.Getenv("OHBF_KERNEL"))

// capped lowers best to the level named by limit. An unknown name lowers
// nothing: every level gives the same answers, so it is no reason to fail.
func capped(best Level, limit string) Level {
	if i := slices.Index(names, strings.ToLower(strings.TrimSpace(limit))); i >= 0 && Level(i) < AVX512 {
		return min(best, Level(i))
	}
	return best
}
