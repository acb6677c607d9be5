package prefetch

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/testkit"
)

func TestLinesStaysInBoundsAndChangesNothing(t *testing.T) {
	before := testkit.Words(testkit.Random(1), 100)
	words := testkit.Guarded(t, before)
	for n := range 5 {
		Lines(unsafe.Pointer(&words[0]), testkit.Guarded(t, []uint64{799, 0, 63, 64}[:n]))
	}
	assert.True(t, slices.Equal(before, words))
}
