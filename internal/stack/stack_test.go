package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var global [8]byte
var onHeap []byte

func TestMayHold(t *testing.T) {
	var local [50_000]byte
	onHeap = make([]byte, 100)
	assert.True(t, MayHold(local[:]))
	assert.True(t, MayHold(local[len(local)-1:]))
	assert.Equal(t, !IsExact, MayHold(onHeap))
	assert.Equal(t, !IsExact, MayHold(global[:]))
	assert.False(t, MayHold([]byte(nil)))
}
