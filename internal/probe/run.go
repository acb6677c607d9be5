package probe

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// The most hashes in any run, and the most words that they take. The buffer of a run's hashes
// has room for a multiple of LeastRoom, all of which a probe may read to prefetch by.
const (
	MaxRun      = 256
	MaxRunWords = 1024
	LeastRoom   = 128
)

// Run is the part of a batch that a probe takes at once.
type Run struct {
	Hashes []uint64 // of n keys, with lane j of key i at j*n+i
	Lanes  int
	Next   []uint64 // the whole buffer that holds the next run's hashes, to prefetch by
	Out    []bool   // n answers; may be nil for an add
	Now    uint64   // the time, in ticks
}

// Len returns the number of keys.
func (r *Run) Len() int {
	if r.Lanes == 1 {
		return len(r.Hashes)
	}
	return len(r.Hashes) / r.Lanes
}

// Hash returns the hash of key i. It may use room, which must hold its lanes.
func (r *Run) Hash(room []uint64, i int) []uint64 {
	if r.Lanes == 1 {
		return r.Hashes[i : i+1]
	}
	n := r.Len()
	for lane := range r.Lanes {
		room[lane] = r.Hashes[lane*n+i]
	}
	return room[:r.Lanes]
}

// Pick returns a run of the listed keys, with their hashes in room and their answers in out.
func (r *Run) Pick(list []uint8, room []uint64, out []bool) Run {
	n := r.Len()
	for lane := range r.Lanes {
		from, to := r.Hashes[lane*n:], room[lane*len(list):]
		for j, i := range list {
			to[j] = from[i]
		}
	}
	return Run{Hashes: room[:len(list)*r.Lanes], Lanes: r.Lanes, Next: room, Out: out[:len(list)], Now: r.Now}
}

// asBytes views answers as numbers, on which a loop needs no branch.
func asBytes(answers []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(answers))), len(answers))
}

// CountAbsent returns how many of the answers are false.
func CountAbsent(answers []bool) int { return bytes.Count(asBytes(answers), []byte{0}) }

// KeepBoth leaves true those of the answers that are true in other too.
func KeepBoth(answers, other []bool) {
	combine(asBytes(answers), asBytes(other), func(a, b uint64) uint64 { return a & b })
}

// KeepEither also makes true those of the answers that are true in other.
func KeepEither(answers, other []bool) {
	combine(asBytes(answers), asBytes(other), func(a, b uint64) uint64 { return a | b })
}

func combine(dst, src []byte, with func(a, b uint64) uint64) {
	for ; len(dst) >= 8; dst, src = dst[8:], src[8:] {
		order.PutUint64(dst, with(order.Uint64(dst), order.Uint64(src)))
	}
	for i := range dst {
		dst[i] = byte(with(uint64(dst[i]), uint64(src[i])))
	}
}

var order = binary.LittleEndian
