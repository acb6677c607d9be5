package kernel

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCap(t *testing.T) {
	assert.Equal(t, Portable, capped(AVX512, "portable"))
	assert.Equal(t, AVX2, capped(AVX512, " AVX2\n"))
	assert.Equal(t, AVX2, capped(AVX2, "avx512"))
	assert.Equal(t, AVX2, capped(IFMA, "avx2"))
	assert.Equal(t, IFMA, capped(IFMA, "avx512"))
	assert.Equal(t, AVX512, capped(AVX512, ""))
	assert.Equal(t, AVX512, capped(AVX512, "fastest"))
}

// The Makefile sets OHBF_EXPECT_KERNEL where it knows the CPU, as under qemu.
func TestChoice(t *testing.T) {
	want := os.Getenv("OHBF_EXPECT_KERNEL")
	if want == "" {
		assert.Equal(t, bestByAnotherRoute(), Best)
		want = capped(bestByAnotherRoute(), os.Getenv("OHBF_KERNEL")).String()
	}
	assert.Equal(t, want, Active.String())
}
