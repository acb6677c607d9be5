// Package kernel chooses, once, the instruction set that every package uses.
// Each architecture lists its own in a file named list_GOARCH.go.
package kernel

import (
	"os"
	"strings"
)

// Level is an instruction set, as an index into this architecture's list. The
// list runs from weakest to strongest, and each level includes those before it.
type Level uint8

// Portable is plain Go, the first level of every list.
const Portable Level = 0

// instructionSet is an entry in an architecture's list.
type instructionSet struct {
	name      string // as users know it; neighbouring levels may share one
	extension string // tells apart the levels that share a name
	supported bool   // whether this CPU has what the level adds to the one before
}

var portable = instructionSet{name: "portable", supported: true}

// String returns the name that OHBF_KERNEL takes and that users are shown.
func (l Level) String() string { return levels[l].name }

// FullName differs for every level.
func (l Level) FullName() string { return levels[l].name + levels[l].extension }

// Best is the highest level that this CPU and this build can run.
var Best = detect()

// Active is the level that constructors use. Only tests assign to it.
var Active = capped(Best, os.Getenv("OHBF_KERNEL"))

func detect() (best Level) {
	for int(best)+1 < len(levels) && levels[best+1].supported {
		best++
	}
	return best
}

// capped lowers best to the highest level with the name in limit. An unknown
// name lowers nothing: every level gives the same answers, so it is no reason
// to fail.
func capped(best Level, limit string) Level {
	name := strings.ToLower(strings.TrimSpace(limit))
	for level := int(best); level >= 0; level-- {
		if levels[level].name == name {
			return Level(level)
		}
	}
	return best
}
