// Package host is the private door between package ohbf and capi. It lets capi
// keep filters outside the Go heap and find them again after a fork, without
// making their layout in memory part of the public API.
//
// Package ohbf fills in these variables. They are typed any where they mean
// one of its types, since it imports this package.
package host

var (
	// OffHeap is an ohbf.Option that maps a filter of any size.
	OffHeap any

	// Memory returns the mapping that holds all the state of an *ohbf.Filter.
	Memory func(filter any) []byte

	// Attach returns an *ohbf.Filter that owns a mapping returned by Memory.
	Attach func(mapping []byte, concurrent bool) (filter any, err error)
)
