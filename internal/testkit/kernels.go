// Package testkit holds what the tests of several packages share.
package testkit

import (
	"testing"

	"github.com/ohbf/ohbf/internal/kernel"
)

// Runner is a *testing.T or a *testing.B.
type Runner[T any] interface {
	testing.TB
	Run(name string, f func(T)) bool
}

// EachKernel runs test once for each kernel up to the active one. What the test
// constructs uses that kernel. It must not be used in parallel tests.
func EachKernel[T Runner[T]](t T, test func(T)) {
	active := kernel.Active
	defer func() { kernel.Active = active }()
	for level := range active + 1 {
		kernel.Active = level
		t.Run(level.FullName(), test)
	}
}

// WithKernel returns what construct makes while level is active.
func WithKernel[T any](level kernel.Level, construct func() T) T {
	defer func(active kernel.Level) { kernel.Active = active }(kernel.Active)
	kernel.Active = level
	return construct()
}
