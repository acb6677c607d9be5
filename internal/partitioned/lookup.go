package partitioned

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/prefetch"
)

// indexSet has a bit for each hash of a run.
type indexSet [Run / 64]uint64

// firstIndexes returns the set of the indexes below n.
func firstIndexes(n int) (s indexSet) {
	for w := 0; 64*w < n; w++ {
		s[w] = ^uint64(0) >> max(0, 64*w+64-n)
	}
	return s
}

func (s *indexSet) count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// list writes the set's indexes in order, and returns how many they are.
func (s *indexSet) list(indexes *[Run]uint8) (n int) {
	for w, members := range s {
		for ; members != 0; members, n = members&(members-1), n+1 {
			indexes[uint8(n)] = uint8(64*w + bits.TrailingZeros64(members))
		}
	}
	return n
}

// writeAnswers sets out[i] to whether the set has i.
func (s *indexSet) writeAnswers(out []bool) {
	const lowBits = 0x0101010101010101
	bytes, i := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(out))), len(out)), uint(0)
	for ; i+8 <= uint(len(out)); i += 8 {
		own := s[i/64] >> (i % 64) & 0xff * lowBits & 0x8040201008040201 // byte j keeps bit j
		binary.LittleEndian.PutUint64(bytes[i:], (own+0x7f*lowBits)>>7&lowBits)
	}
	for ; i < uint(len(out)); i++ {
		out[i] = s[i/64]>>(i%64)&1 != 0
	}
}

// ContainsMany sets out[i] to what Contains would return for hash i. A hash
// drops out at its first clear bit, so a miss touches two lines on average.
func (a *Array) ContainsMany(hashes []uint64, lanes int, out []bool) {
	if a.keyByKey(lanes, len(out)) {
		a.vectors.contains(a.words, hashes, lanes, out)
		return
	}
	var positions [Run]uint64
	candidates, later := a.narrow(a.parts, hashes, lanes, len(out), &positions)
	if len(later) == 0 {
		candidates.writeAnswers(out)
		return
	}

	var survivors [survivorWords]uint64
	var kept [Run]uint8
	origins, n := everyIndex, len(out) // where each of the n hashes was at first
	for len(later) > 0 {
		left := candidates.list(&kept)
		for j := range lanes { // in place, from the second time on
			from, to := hashes[j*n:][:n], survivors[j*left:][:left]
			for i, index := range kept[:left] {
				to[i] = from[index]
			}
		}
		for i, index := range kept[:left] {
			origins[i] = origins[index]
		}
		hashes, n = survivors[:left*lanes], left
		candidates, later = a.narrow(later, hashes, lanes, n, &positions)
	}
	clear(out)
	for _, index := range kept[:candidates.list(&kept)] {
		out[origins[index]] = true
	}
}

// survivorWords is the room for the hashes that ContainsMany copies together.
const survivorWords = 3 * Run / 2

var everyIndex = func() (indexes [Run]uint8) {
	for i := range indexes {
		indexes[i] = uint8(i)
	}
	return indexes
}()

// narrow probes parts in turn, and returns which of n hashes found all their bits
// set. It overwrites positions.
//
// Vectors reduce every hash, whether or not it has dropped out. So narrow stops
// early once it would pay to copy the remaining hashes together, and then it also
// returns the partitions that are still to be probed.
func (a *Array) narrow(parts []partition, hashes []uint64, lanes, n int, positions *[Run]uint64) (candidates indexSet, later []partition) {
	const worthCopying = 256 // lanes that need no reducing afterwards
	candidates = firstIndexes(n)
	left, reduced := n, false // reduced says that positions holds this partition's already
	for i, p := range parts {
		if !reduced {
			p.size.ModWideMany(positions[:], hashes, lanes)
		}
		later := parts[i+1:]
		// While few have dropped out, it is quickest to probe for them all.
		if reduced = 3*left > 2*Run && a.siftOverlapped(p.start, later, hashes, lanes, positions, &candidates); !reduced {
			a.sift(p.start, positions, &candidates)
		}
		if left = candidates.count(); left == 0 {
			break
		}
		if lanes == 1 && 3*left <= 2*n && a.finishSifting(later, hashes, &candidates) {
			break
		}
		if 3*left <= n && left*lanes <= survivorWords && (n-left)*lanes*len(later) >= worthCopying {
			return candidates, later
		}
	}
	return candidates, nil
}

// siftPortable removes the candidates whose bit is clear, without branching on the bits.
func (a *Array) siftPortable(start uint64, positions *[Run]uint64, candidates *indexSet) {
	words := a.words
	if a.uncached {
		a.prefetchCandidatesPortable(start, positions, candidates)
	}
	for w, members := range candidates {
		var kept uint64
		for ; members != 0; members &= members - 1 {
			i := bits.TrailingZeros64(members) & 63
			kept |= words.Bit(start+positions[64*w+i]) << i
		}
		candidates[w] = kept
	}
}

// prefetchCandidatesPortable starts fetching the lines of the candidates' bits.
func (a *Array) prefetchCandidatesPortable(start uint64, positions *[Run]uint64, candidates *indexSet) {
	var offsets [64]uint64
	for w, members := range candidates {
		n := 0
		for ; members != 0; members, n = members&(members-1), n+1 {
			offsets[n] = (start + positions[64*w+bits.TrailingZeros64(members)]) / 8
		}
		prefetch.Lines(unsafe.Pointer(&a.words[0]), offsets[:n])
	}
}
