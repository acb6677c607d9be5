//go:build !purego

package blake

import (
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
)

// groupSize is the most keys that are hashed together, one in each vector lane.
// A set of a group's keys is a uint with a bit for each.
const groupSize = 16

// row holds the same word of every key's state or message.
type row [groupSize]uint64

// states holds the state of every key in a group.
type states [8]row

// block is one message block of each key. The kernels expect words first.
type block struct {
	words   [blockWords]row
	counter row // bytes hashed, this block included
	final   row // all ones in a key's last block
	longest int // the most bytes that any key has here; the words past them are zero
}

// group is the scratch space for hashing a group.
type group struct {
	initial, current states
	block
}

// These kernels compress a block of every key, of the first eight, or of at
// least the first n.

//go:noescape
func compressAVX512(out, in *states, b *block)

//go:noescape
func compressEightAVX512(out, in *states, b *block)

//go:noescape
func compressAVX2(out, in *states, b *block, n int)

//go:noescape
func compressShortAVX2(out, in *states, b *block, n int)

// broadcast gives every key the same state.
//
//go:noescape
func broadcast(dst *states, state *[8]uint64)

// prefetchKeys prefetches the bytes of one or more keys.
//
//go:noescape
func prefetchKeys(list []string)

// prefetchAhead prefetches a group of 16-byte keys, some groups beyond first.
//
//go:noescape
func prefetchAhead(first unsafe.Pointer)

// loadBlocks fills b with the block at offset of each of 1 to groupSize keys,
// counting prefix bytes before every key. It returns the set of keys that have
// no bytes after this block. It clears old words only for the keys in the list,
// so no later call on the same block may have more keys.
//
//go:noescape
func loadBlocks(b *block, list []string, offset int, prefix uint64) (ending uint)

// compress takes the group's block into the states of its first n keys.
func (h *Hasher) compress(g *group, in *states, n int) {
	switch {
	case h.level >= kernel.AVX512 && n <= 8:
		compressEightAVX512(&g.current, in, &g.block)
	case h.level >= kernel.AVX512:
		compressAVX512(&g.current, in, &g.block)
	case g.longest <= 8*shortWords:
		compressShortAVX2(&g.current, in, &g.block, n)
	default:
		compressAVX2(&g.current, in, &g.block, n)
	}
}

// vectorsPay reports whether compressing a set of keys together is quicker than
// compressing each alone. AVX-512 always works on 8 or 16 keys, and AVX2 on
// all the keys up to the last in the set.
func (h *Hasher) vectorsPay(set uint) bool {
	if h.level >= kernel.AVX512 {
		return bits.OnesCount(set) >= 4
	}
	return 2*bits.OnesCount(set) > max(2, bits.Len(set))
}

// sumVectors is SumMany, if it returns true.
func (h *Hasher) sumVectors(dst []uint64, batch *keys.Batch, start, n int) bool {
	if h.level == kernel.Portable || !h.vectorsPay(1<<min(n, groupSize)-1) {
		return false
	}
	var space [unsafe.Sizeof(group{}) + 64]byte // the stack is not aligned for vectors
	g := (*group)(unsafe.Pointer(&space[-uintptr(unsafe.Pointer(&space))&63]))
	broadcast(&g.initial, &h.initial)
	done := h.sumWords(dst, g, batch, start, n)
	if done == n {
		return true
	}
	next, _ := listKeys(batch, start+done)
	for ; done < n; done += groupSize {
		list, following := next, 0
		if next, following = listKeys(batch, start+done+groupSize); following > 0 {
			prefetchKeys(next[:following])
		}
		h.sumGroup(dst[done:], n, g, list[:min(groupSize, n-done)])
	}
	return true
}

// listKeys returns up to a group of the batch's keys from start on, and how many
// they are. Storing them through a pointer would make them escape to the heap.
func listKeys(batch *keys.Batch, start int) (list [groupSize]string, n int) {
	if n = min(groupSize, batch.N-start); n <= 0 {
		return list, 0
	}
	switch batch.Kind {
	case keys.Strings:
		for i := range n {
			list[i] = batch.Strings[start+i]
		}
	case keys.Integers:
		for i := range n {
			list[i] = unsafe.String((*byte)(unsafe.Pointer(&batch.Words[start+i])), 8)
		}
	default:
		for i := range n {
			key := batch.At(start + i)
			list[i] = unsafe.String(unsafe.SliceData(key), len(key))
		}
	}
	return list, n
}

// sumWords hashes whole groups of keys that are each one word, or each two, and
// returns how many keys that is. Only those words differ from group to group.
func (h *Hasher) sumWords(dst []uint64, g *group, batch *keys.Batch, start, n int) (done int) {
	data, size := batch.Data, batch.Width
	switch {
	case batch.Kind == keys.Integers:
		data, size = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(batch.Words))), 8*len(batch.Words)), 8
	case batch.Kind != keys.Fixed || size != 8 && size != 16:
		return 0
	}
	g.longest = size
	for i := range groupSize {
		g.counter[i], g.final[i] = h.prefix+uint64(size), ^uint64(0)
	}
	for ; done+groupSize <= n; done += groupSize {
		first := unsafe.Pointer(&data[(start+done)*size:][:groupSize*size][0])
		prefetchAhead(first)
		if size == 8 {
			g.words[0] = *(*row)(first)
		} else {
			pairs := (*[2 * groupSize]uint64)(first)
			for i := 0; i < groupSize; i += 2 {
				g.words[0][i], g.words[1][i] = pairs[2*i], pairs[2*i+1]
				g.words[0][i+1], g.words[1][i+1] = pairs[2*i+2], pairs[2*i+3]
			}
		}
		h.compress(g, &g.initial, groupSize)
		h.storeFirst(dst[done:], n, &g.current, groupSize)
	}
	return done
}

// sumGroup hashes the keys in list, with lane j of key i going to dst[j*stride+i].
// They go together for as long as enough of them have blocks left, and then alone.
func (h *Hasher) sumGroup(dst []uint64, stride int, g *group, list []string) {
	var digest [MaxLanes]uint64
	unfinished, state, offset := uint(1)<<len(list)-1, &g.initial, 0
	for ; h.vectorsPay(unfinished); offset += blockSize {
		ending := unfinished & loadBlocks(&g.block, list, offset, h.prefix)
		h.compress(g, state, bits.Len(unfinished))
		state, unfinished = &g.current, unfinished&^ending
		if offset == 0 {
			h.storeFirst(dst, stride, state, len(list)) // unfinished keys are stored again later
			continue
		}
		for ; ending != 0; ending &= ending - 1 {
			i := bits.TrailingZeros(ending)
			state.copyKey(&digest, i)
			scatter(dst[i:], stride, h.trim(&digest))
		}
	}
	for ; unfinished != 0; unfinished &= unfinished - 1 {
		i := bits.TrailingZeros(unfinished)
		state.copyKey(&digest, i)
		h.hashRest(&digest, &digest, h.prefix+uint64(offset), keys.Bytes(list[i][offset:]))
		scatter(dst[i:], stride, h.trim(&digest))
	}
	if h.seed != 0 {
		for i, key := range list {
			if key == "" { // its last block is the seed's, which the initial state has passed
				scatter(dst[i:], stride, h.Sum(&digest, nil))
			}
		}
	}
}

// storeFirst writes the digests of the first n keys.
func (h *Hasher) storeFirst(dst []uint64, stride int, s *states, n int) {
	last, mask := h.Lanes()-1, h.lastLane
	for j := range last {
		copy(dst[j*stride:], s[j][:n])
	}
	out := dst[last*stride:][:n]
	for i, lane := range s[last][:n] {
		out[i] = lane & mask
	}
}

// copyKey copies out the state of key i.
func (s *states) copyKey(dst *[8]uint64, i int) {
	for j := range dst {
		dst[j] = s[j][i]
	}
}

// hashRest sets dst to a key's last state. It starts from a state that has taken in count bytes,
// and takes in the rest.
func (h *Hasher) hashRest(dst, state *[8]uint64, count uint64, rest []byte) {
	if len(rest) <= h.longestHere() {
		var room Block
		h.hashShortRest(dst, state, &room, count, rest)
	} else {
		hashRestByLibrary(dst, state, count, rest)
	}
}
