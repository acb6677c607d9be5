//go:build !unix && !windows

package testkit

import (
	"slices"
	"testing"
)

// Guarded returns a copy of values. This system has no guard pages to offer.
func Guarded[T any](_ testing.TB, values []T) []T { return slices.Clip(slices.Clone(values)) }

// GuardedStart is Guarded.
func GuardedStart[T any](t testing.TB, values []T) []T { return Guarded(t, values) }
