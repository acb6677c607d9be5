//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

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
