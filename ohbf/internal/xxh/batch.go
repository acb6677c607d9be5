package xxh

import (
	"unsafe"

	"github.com/ohbf/ohbf/ohbf/internal/keys"
)

// SumMany fills dst with the hashes of the batch's keys from start on.
func (h *Hasher) SumMany(dst []uint64, batch *keys.Batch, start int) {
	switch batch.Kind {
	case keys.Integers:
		h.sumIntegers(dst, batch.Words[start:][:len(dst)])
	case keys.Fixed:
		h.sumFixed(dst, batch.Data[start*batch.Width:][:len(dst)*batch.Width], batch.Width)
	case keys.Slices:
		sumList(h, dst, batch.Slices[start:])
	case keys.Strings:
		sumList(h, dst, batch.Strings[start:])
	case keys.Packed32:
		sumPacked(h, dst, batch.Data, batch.Offsets32[start:])
	case keys.Packed64:
		sumPacked(h, dst, batch.Data, batch.Words[start:])
	}
}

func (h *Hasher) sumIntegers(dst, src []uint64) {
	for i := h.sum8Vectors(dst, (*byte)(unsafe.Pointer(&src[0]))); i < len(dst); i++ {
		dst[i] = h.SumUint64(src[i])
	}
}

func (h *Hasher) sumFixed(dst []uint64, data []byte, width int) {
	done := 0
	if width == 8 {
		done = h.sum8Vectors(dst, &data[0])
	}
	for i := done; i < len(dst); i++ {
		if key := data[i*width:][:width]; IsMedium(key) {
			dst[i] = h.SumMedium(key)
		} else {
			dst[i] = h.Sum(key)
		}
	}
}

func sumList[Key []byte | string](h *Hasher, dst []uint64, list []Key) {
	for i := range dst {
		key := keys.Bytes(*(*string)(unsafe.Pointer(&list[i]))) // a slice starts as a string does
		if IsMedium(key) {
			dst[i] = h.SumMedium(key)
		} else {
			dst[i] = h.Sum(key)
		}
	}
}

func sumPacked[Offset uint32 | uint64](h *Hasher, dst []uint64, data []byte, offsets []Offset) {
	for i := range dst {
		dst[i] = h.Sum(data[offsets[i]:offsets[i+1]])
	}
}
