package ohbf

import (
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/shape"
)

// Growth says what a filter does when it gets more keys than its capacity. A filter that grows
// adds a stage, which is another array with a lower rate, and each stage doubles what it can
// hold. Duplicates never make it grow. A lookup asks every stage, and later stages take two or
// three times the memory for each key, so a capacity near the truth is the smallest and fastest.
type Growth uint8

// The growths. Their numbers are the ones stored in files.
const (
	// GrowthDefault costs nothing within the capacity, and stays under 1.5 times the rate at any size.
	GrowthDefault Growth = 1
	GrowthStrict  Growth = 2 // see [Growing]
	GrowthFixed   Growth = 3 // see [Fixed]
)

func (g Growth) String() string { return shape.Growth(g).String() }

func withGrowth(growth shape.Growth) Option {
	return func(s *settings) { filter.Choose((*filter.Options)(s), &s.Growth, growth) }
}

// Growing makes a filter with strict growth: it stays under its rate at any size, and for that
// takes about half as much memory again from the start. It goes with [Counting] and [WithTTL].
func Growing() Option { return withGrowth(shape.Strict) }

// Fixed makes a filter that never grows. Past its capacity it loses no key, but its rate climbs.
// When loading or cloning, it makes a filter that has not yet grown into such a one.
func Fixed() Option { return withGrowth(shape.Fixed) }

// Growth returns what the filter does when it is full.
func (f *Filter) Growth() Growth { return Growth(f.core().Traits().Growth) }

// Stages returns the number of stages, which is 1 until the filter grows.
func (f *Filter) Stages() int { return len(f.core().Describe().Stages) }

// Err returns nil, or an [ErrCannotGrow] that a call for keys has met. Reading it does not reset it.
//
// A filter that cannot get a stage, as on a full disk, loses no key: they go on into the newest
// stage, at a rising rate, and it keeps trying. The error lasts until it has grown and its rate
// is back under 1.5 times the one asked for.
//
// A process that cannot reach a stage that another has added to a shared file reports every key
// as present meanwhile. That error lasts until [Filter.Clear].
//
// Failing those, it returns an [ErrInvalidArgument] if a text has been no key of [Hex] or [Int].
func (f *Filter) Err() error { return f.core().Err() }
