//go:build !purego

package kernel

import "github.com/klauspost/cpuid/v2"

// The levels of x86-64.
const (
	AVX2 Level = iota + 1
	AVX512
	IFMA // AVX512 with 52-bit multiplies and vector bit counts
)

var has = cpuid.CPU.Supports

var levels = []instructionSet{
	Portable: portable,
	AVX2:     {name: "avx2", supported: has(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2)},
	AVX512:   {name: "avx512", supported: has(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL)},
	IFMA:     {name: "avx512", extension: "-ifma", supported: has(cpuid.AVX512IFMA, cpuid.AVX512VPOPCNTDQ)},
}
