package main

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/capi/internal/fromc"
	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/testkit"
)

// foreign copies values out of the Go heap, up against a guard page, as C would hold them.
func foreign[T any](t testing.TB, values ...T) ([]T, uintptr) {
	if len(values) == 0 {
		return nil, 0
	}
	copied := testkit.Guarded(t, values)
	return copied, uintptr(unsafe.Pointer(&copied[0]))
}

func addressOf[T any](t testing.TB, values ...T) uintptr {
	_, address := foreign(t, values...)
	return address
}

// newHandle makes a filter that lasts for the test, unless the test frees it.
func newHandle(t testing.TB, options ohbf_options) handle {
	made, out := foreign(t, handle(0))
	require.Zero(t, ohbfgo_new(1000, 0.01, optionsIn(addressOf(t, options)), handleOut(out)))
	h := made[0]
	t.Cleanup(func() { fromc.Free(h) })
	return h
}

func liveHandles() int { return handles.Shared().Len() }

// holding runs use as the body of a call from C.
func holding(h handle, use func(*filter.Filter)) status {
	return fromc.Holding(h, func(h handle) status { return with(h, use) })
}
