//go:build !purego

package kernel

import "github.com/klauspost/cpuid/v2"

func detect() Level {
	switch {
	case !cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2):
		return Portable
	case !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL):
		return AVX2
	case !cpuid.CPU.Supports(cpuid.AVX512IFMA, cpuid.AVX512VPOPCNTDQ):
		return AVX512
	default:
		return IFMA
	}
}
