package main

import (
	"fmt"

	"github.com/ohbf/ohbf/ohbf"
)

// overfullRatio is a share of set bits that no filter reaches within its capacity, where it is about half.
const overfullRatio = 0.6

// isOverfull reports whether a filter has taken so many keys that its rate has suffered.
func isOverfull(f *ohbf.Filter) bool {
	if f.Kind() == ohbf.KindGrowing && f.Err() == nil || f.Len() <= f.Capacity() {
		return false // a small filter's rate scatters, but not for want of room
	}
	overfull, known := f.Overfull()
	return overfull || !known && f.FillRatio() > overfullRatio
}

// warnIfOverfull reports whether it warned.
func warnIfOverfull(name string, f *ohbf.Filter) bool {
	if !isOverfull(f) {
		return false
	}
	cure := "make a new one with a larger --capacity, or with --kind growing"
	if f.Kind() == ohbf.KindExpiring {
		cure = "make a new one with a larger --capacity"
	} else if err := f.Err(); err != nil {
		cure = fmt.Sprint("it cannot grow: ", err)
	}
	warn("%s is overfull, and takes %s of new keys for old ones; %s", name, formatRate(f.CurrentFPRate()), cure)
	return true
}
