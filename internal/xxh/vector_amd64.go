//go:build !purego

package xxh

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
)

// The kernels fill dst, which is a multiple of 8 long and not empty.

//go:noescape
func sum8AVX2(h *Hasher, dst []uint64, src unsafe.Pointer)

//go:noescape
func sum8AVX512(h *Hasher, dst []uint64, src unsafe.Pointer)

//go:noescape
func sum16AVX512(h *Hasher, dst []uint64, src unsafe.Pointer)

// These take up to 64 keys, and return the set of those that they cannot hash.

//go:noescape
func sumListAVX512(h *Hasher, dst []uint64, list unsafe.Pointer, stride, lead uintptr) uint64

//go:noescape
func sumPacked32AVX512(h *Hasher, dst []uint64, data *byte, offsets *uint32, size int) uint64

//go:noescape
func sumPacked64AVX512(h *Hasher, dst []uint64, data *byte, offsets *uint64, size int) uint64

// sumVectors fills the first done of dst, but for the set of keys in wrong.
func (h *Hasher) sumVectors(dst []uint64, batch *keys.Batch, start int) (done int, wrong uint64) {
	if dst = dst[:len(dst)&^7]; len(dst) == 0 || h.level == kernel.Portable {
		return 0, 0
	}
	switch batch.Kind {
	case keys.Integers:
		return h.sumFixedVectors(dst, unsafe.Pointer(&batch.Words[start]), 8), 0
	case keys.Fixed:
		return h.sumFixedVectors(dst, unsafe.Pointer(&batch.Data[start*batch.Width]), batch.Width), 0
	}
	// Two long keys suggest that the rest are long too.
	if h.level < kernel.AVX512 || len(batch.At(start)) > 16 && len(batch.At(start+7)) > 16 {
		return 0, 0
	}
	dst = dst[:min(len(dst), 64)]
	switch data := unsafe.SliceData(batch.Data); batch.Kind {
	case keys.Slices:
		wrong = sumListVectors(h, dst, batch.Slices[start:])
	case keys.Strings:
		wrong = sumListVectors(h, dst, batch.Strings[start:])
	case keys.Packed32:
		wrong = sumPacked32AVX512(h, dst, data, &batch.Offsets32[start], len(batch.Data))
	default:
		wrong = sumPacked64AVX512(h, dst, data, &batch.Words[start], len(batch.Data))
	}
	return len(dst), wrong
}

// sumListVectors also prefetches the bytes of the keys that come next.
func sumListVectors[Key []byte | string](h *Hasher, dst []uint64, list []Key) uint64 {
	stride, lead := unsafe.Sizeof(list[0]), uintptr(min(len(dst), len(list)-len(dst)))
	return sumListAVX512(h, dst, unsafe.Pointer(&list[0]), stride, lead*stride)
}

func (h *Hasher) sumFixedVectors(dst []uint64, src unsafe.Pointer, width int) int {
	switch wide := h.level >= kernel.AVX512; {
	case width == 8 && wide:
		sum8AVX512(h, dst, src)
	case width == 8:
		sum8AVX2(h, dst, src)
	case width == 16 && wide:
		sum16AVX512(h, dst, src)
	default:
		return 0
	}
	return len(dst)
}
