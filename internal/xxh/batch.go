package xxh

import (
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/keys"
)

// SumMany fills dst with the hashes of the batch's keys from start on.
func (h *Hasher) SumMany(dst []uint64, batch *keys.Batch, start int) {
	for len(dst) > 0 {
		done, skipped := h.sumByKernel(dst, batch, start)
		if done == 0 {
			h.sumPortable(dst, batch, start)
			return
		}
		for ; skipped != 0; skipped &= skipped - 1 {
			i := bits.TrailingZeros64(skipped)
			dst[i] = h.Sum(batch.At(start + i))
		}
		dst, start = dst[done:], start+done
	}
}

func (h *Hasher) sumPortable(dst []uint64, batch *keys.Batch, start int) {
	switch batch.Kind {
	case keys.Integers:
		for i, key := range batch.Words[start:][:len(dst)] {
			dst[i] = h.SumUint64(key)
		}
	case keys.Fixed:
		h.sumFixed(dst, batch.Data[start*batch.Width:], batch.Width)
	case keys.Slices:
		sumList(h, dst, batch.Slices[start:][:len(dst)])
	case keys.Strings:
		sumList(h, dst, batch.Strings[start:][:len(dst)])
	default:
		for i := range dst {
			dst[i] = h.Sum(batch.At(start + i))
		}
	}
}

func (h *Hasher) sumFixed(dst []uint64, data []byte, width int) {
	if !isMedium(data[:width]) {
		for i := range dst {
			dst[i] = h.Sum(data[i*width:][:width])
		}
		return
	}
	first := unsafe.Pointer(&data[:len(dst)*width][0]) // one bounds check for the run
	for i := range dst {
		dst[i] = h.upTo16(unsafe.Add(first, i*width), width)
	}
}

func sumList[Key []byte | string](h *Hasher, dst []uint64, list []Key) {
	for i := range dst {
		// A slice begins with the same two words as a string.
		if key := keys.Bytes(*(*string)(unsafe.Pointer(&list[i]))); isMedium(key) {
			dst[i] = h.upTo16(unsafe.Pointer(unsafe.SliceData(key)), len(key))
		} else {
			dst[i] = h.Sum(key)
		}
	}
}
