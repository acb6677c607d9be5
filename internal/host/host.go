// Package host is the private door between package ohbf and capi. It lets capi
// find filters again after a fork, without making their layout in memory part
// of the public API.
//
// Package ohbf fills in these variables. They are typed any where they mean
// one of its types, since it imports this package.
package host

import "github.com/ohbf/ohbf/internal/memory"

var (
	// Memory returns the region that holds all the state of an *ohbf.Filter.
	Memory func(filter any) *memory.Region

	// Attach returns an *ohbf.Filter that owns a region that Memory described.
	Attach func(region []byte, mapped, concurrent bool) (filter any, err error)
)
