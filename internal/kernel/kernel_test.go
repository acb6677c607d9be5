package kernel

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The Makefile sets OHBF_EXPECT_KERNEL where it knows the CPU, as under qemu.
func TestChoice(t *testing.T) {
	want := os.Getenv("OHBF_EXPECT_KERNEL")
	if want == "" {
		assert.Equal(t, bestByAnotherRoute(), Best)
		want = capped(bestByAnotherRoute(), os.Getenv("OHBF_KERNEL")).String()
	}
	assert.Equal(t, want, Active.String())
}
