package main

import "C"
import "github.com/ohbf/ohbf/internal/filter"

// # Whole filters

// Adds the keys of other to f, and adds their lens. Filters that differ in
// layout, hash, seed, sizes or blocks give OHBF_ERR_MISMATCH and do not change.
// So does a result over 1.5 times the rate, unless f is fixed.
// Beside concurrent adds, f loses no key and gains at least those that other
// had when the call began.
//
//export ohbfgo_union
func ohbfgo_union(f handle, other constHandle) status {
	return withBoth(f, other, func(f, other *filter.Filter) { check(f.Union(other)) })
}

// Keeps the bits of f that other also has, and the smaller len. Both must have one stage.
// Beside concurrent adds, f keeps every key that both had when the call began.
//
//export ohbfgo_intersect
func ohbfgo_intersect(f handle, other constHandle) status {
	return withBoth(f, other, func(f, other *filter.Filter) { check(f.Intersect(other)) })
}

// Sets *out to whether other has every bit of f. That is true whenever other has
// every key of f, and can be true otherwise, as a lookup can. The two must agree as
// for ohbf_intersect. Swap them to test for a superset.
//
//export ohbfgo_is_subset
func ohbfgo_is_subset(f constHandle, other constHandle, out boolsOut) status {
	return withBoth(f, other, func(f, other *filter.Filter) { *one[bool](out, "out") = must(f.IsSubset(other)) })
}

// Sets *out to whether the filters have the same parameters and bits, whatever
// their lens. Beside concurrent adds it compares each word at a different time.
//
//export ohbfgo_equal
func ohbfgo_equal(f constHandle, other constHandle, out boolsOut) status {
	return withBoth(f, other, func(f, other *filter.Filter) { *one[bool](out, "out") = must(f.Equal(other)) })
}

// Makes an independent copy, which keeps f's flag for writers unless options has one.
// Beside concurrent adds, it has at least the keys that f had at the start.
//
//export ohbfgo_copy
func ohbfgo_copy(f constHandle, options optionsIn, out handleOut) status {
	return with(f, func(f *filter.Filter) {
		out.fill(options, func(o filter.Options) (*filter.Filter, error) { return f.Clone(o) })
	})
}

// Removes every key, goes back to one stage, and sets a manual clock back to 1970.
// A key added during the call may or may not remain.
//
//export ohbfgo_clear
func ohbfgo_clear(f handle) status {
	return with(f, func(f *filter.Filter) { check(f.Clear()) })
}
