//go:build !purego

package xxh

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
)

const (
	// longestKey is the longest key that a kernel hashes.
	longestKey = 240
	// maxFixed bounds the keys of one width in a call to assembly, which cannot
	// be preempted.
	maxFixed = 512
	// maxMixed is the most keys of mixed lengths in a call: a set of them is a uint64.
	maxMixed = 64
)

// These kernels hash keys of 8 or 16 bytes that lie end to end. They fill dst,
// which is a multiple of 8 long and not empty.

//go:noescape
func sum8AVX2(h *Hasher, dst []uint64, src unsafe.Pointer)

//go:noescape
func sum8AVX512(h *Hasher, dst []uint64, src unsafe.Pointer)

//go:noescape
func sum16AVX2(h *Hasher, dst []uint64, src unsafe.Pointer)

//go:noescape
func sum16AVX512(h *Hasher, dst []uint64, src unsafe.Pointer)

// sumFixedScalar is the same for one or more keys of any width from 1 to longestKey.
//
//go:noescape
func sumFixedScalar(h *Hasher, dst []uint64, src unsafe.Pointer, width int)

// The other kernels take keys of mixed lengths, and return the set of those that
// they skipped. A list has a string or slice every stride bytes, and the kernel
// prefetches the keys that are lead bytes further along it.

// These hash the keys of 4 to 16 bytes, among a multiple of 8.

//go:noescape
func sumListAVX512(h *Hasher, dst []uint64, list unsafe.Pointer, stride, lead uintptr) (skipped uint64)

//go:noescape
func sumPacked32AVX512(h *Hasher, dst []uint64, data *byte, offsets *uint32, size int) (skipped uint64)

//go:noescape
func sumPacked64AVX512(h *Hasher, dst []uint64, data *byte, offsets *uint64, size int) (skipped uint64)

// These hash the keys of 1 to longestKey bytes, among 4 or more. They need only
// AVX2, and use AVX-512 for keys of 17 to 128 bytes if they are told to.

//go:noescape
func sumListByClass(h *Hasher, dst []uint64, list unsafe.Pointer, stride, lead uintptr, avx512 bool) (skipped uint64)

//go:noescape
func sumPackedByClass(h *Hasher, dst []uint64, data []byte, offsets unsafe.Pointer, offsetSize uint8, avx512 bool) (skipped uint64)

// sumList16AVX2 hashes a list of a multiple of 4 keys, for as long as they have
// 16 bytes each. It returns how many it hashed.
//
//go:noescape
func sumList16AVX2(h *Hasher, dst []uint64, list unsafe.Pointer, stride, lead uintptr) (done int)

// sumByKernel is SumMany for as many keys as one kernel takes, which may be
// none. It returns that number, and the set of those keys that it skipped.
func (h *Hasher) sumByKernel(dst []uint64, batch *keys.Batch, start int) (done int, skipped uint64) {
	if len(dst) < 8 || h.level == kernel.Portable {
		return 0, 0
	}
	switch batch.Kind {
	case keys.Integers:
		return h.sumFixedByKernel(dst, unsafe.Pointer(&batch.Words[start]), 8), 0
	case keys.Fixed:
		return h.sumFixedByKernel(dst, unsafe.Pointer(&batch.Data[start*batch.Width]), batch.Width), 0
	}

	// Two short keys suggest that the rest are short too.
	dst = dst[:min(len(dst), maxMixed)]
	avx512 := h.level >= kernel.AVX512
	short := avx512 && max(len(batch.At(start)), len(batch.At(start+7))) <= 16
	if short {
		dst = dst[:len(dst)&^7]
	}
	switch data := batch.Data; {
	case batch.Kind == keys.Slices:
		return sumListByKernel(h, dst, batch.Slices[start:], short)
	case batch.Kind == keys.Strings:
		return sumListByKernel(h, dst, batch.Strings[start:], short)
	case batch.Kind == keys.Packed32 && short:
		skipped = sumPacked32AVX512(h, dst, unsafe.SliceData(data), &batch.Offsets32[start], len(data))
	case batch.Kind == keys.Packed32:
		skipped = sumPackedByClass(h, dst, data, unsafe.Pointer(&batch.Offsets32[start]), 4, avx512)
	case short:
		skipped = sumPacked64AVX512(h, dst, unsafe.SliceData(data), &batch.Words[start], len(data))
	default:
		skipped = sumPackedByClass(h, dst, data, unsafe.Pointer(&batch.Words[start]), 8, avx512)
	}
	return len(dst), skipped
}

// sumListByKernel also prefetches the bytes of the keys that come next.
func sumListByKernel[Key []byte | string](h *Hasher, dst []uint64, list []Key, short bool) (done int, skipped uint64) {
	first, stride := unsafe.Pointer(&list[0]), unsafe.Sizeof(list[0])
	lead := stride * uintptr(min(len(dst), len(list)-len(dst)))
	if short {
		return len(dst), sumListAVX512(h, dst, first, stride, lead)
	}
	if len(list[0]) == 16 && len(list[7]) == 16 {
		if done = sumList16AVX2(h, dst[:len(dst)&^3], first, stride, lead); done > 0 {
			return done, 0
		}
	}
	return len(dst), sumListByClass(h, dst, first, stride, lead, h.level >= kernel.AVX512)
}

func (h *Hasher) sumFixedByKernel(dst []uint64, src unsafe.Pointer, width int) (done int) {
	dst = dst[:min(len(dst), maxFixed)]
	switch vectors, avx512 := dst[:len(dst)&^7], h.level >= kernel.AVX512; {
	case width == 8 && avx512:
		sum8AVX512(h, vectors, src)
	case width == 8:
		sum8AVX2(h, vectors, src)
	case width == 16 && avx512:
		sum16AVX512(h, vectors, src)
	case width == 16:
		sum16AVX2(h, vectors, src)
	case width <= longestKey:
		sumFixedScalar(h, dst, src, width)
		return len(dst)
	default:
		return 0
	}
	return len(dst) &^ 7
}
