//go:build !purego

package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/cpu"
)

func bestByAnotherRoute() Level {
	switch {
	case cpu.X86.HasAVX512IFMA && cpu.X86.HasAVX512VPOPCNTDQ:
		return IFMA
	case cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL:
		return AVX512
	case cpu.X86.HasAVX2 && cpu.X86.HasBMI2:
		return AVX2
	}
	return Portable
}

func TestCap(t *testing.T) {
	assert.Equal(t, Portable, capped(AVX512, "portable"))
	assert.Equal(t, AVX2, capped(AVX512, " AVX2\n"))
	assert.Equal(t, AVX2, capped(AVX2, "avx512"))
	assert.Equal(t, AVX2, capped(IFMA, "avx2"))
	assert.Equal(t, IFMA, capped(IFMA, "avx512"))
	assert.Equal(t, AVX512, capped(AVX512, ""))
	assert.Equal(t, AVX512, capped(AVX512, "fastest"))
}
