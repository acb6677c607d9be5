//go:build (amd64 || arm64) && !purego && unix

package prefetch

import (
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/testkit"
)

// A load from the guard page would fault, so this shows that it really prefetches.
func TestLinesDoesNotLoad(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	words := testkit.Guarded(t, make([]uint64, 1))
	assert.NotPanics(t, func() { Lines(unsafe.Pointer(&words[0]), []uint64{8, 64}) })
}
