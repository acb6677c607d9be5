package main

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/ohbf/ohbf/ohbf"
)

// This file deals with filters that cannot grow, or have not.

// growthError returns why the filter lacks a stage that it needs, or nil.
func (f *opened) growthError() error {
	err := f.Err()
	if err == nil {
		return nil
	} else if errors.Is(err, ohbf.ErrCannotGrow) && cannotEverGrow(f.Info()) {
		return fmt.Errorf("%s is full, and is a live file in an old format, which cannot grow; %s", f.name, wayToANewFile)
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

func cannotEverGrow(h ohbf.Info) bool {
	return h.Shared && h.Format < 3 && h.Growth != ohbf.GrowthFixed
}

const wayToANewFile = "stop the runs that use it, copy it with ohbf merge --live NEW OLD, and go on with the copy"

// pieces cuts keys up for adding. A live file keeps what it takes, so if it fails to grow, the
// rest of the piece must be too few keys to spoil its rate.
func (f *opened) pieces(keys [][]byte) iter.Seq[[][]byte] {
	size := uint64(math.MaxInt32)
	if f.live && f.Growth() != ohbf.GrowthFixed {
		if size = min(size, max(2, f.Capacity()/1024)<<(f.Stages()-1)); f.KeyFormat().Window() > 0 {
			size = 1
		}
	}
	return slices.Chunk(keys, int(size))
}

// isOverfull reports whether a filter has taken keys past its capacity that have spoiled its rate.
func isOverfull(f *ohbf.Filter) bool {
	if f.Len() <= f.Capacity() {
		return false // a small filter's rate scatters, but not for want of room
	}
	overfull, _ := f.Overfull()
	return overfull
}

// warnIfOverfull tells of a filter that is fixed, or that could not grow when it needed to.
func (f *opened) warnIfOverfull() {
	if !f.toldOverfull && isOverfull(f.Filter) {
		f.toldOverfull = true
		warn("%s is overfull, and takes %s of new keys for old ones; only a new filter can have the rate asked for", f.name, formatRate(f.CurrentFPRate()))
	}
}
