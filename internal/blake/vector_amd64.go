//go:build !purego

package blake

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keys"
)

// width is the number of keys that a kernel takes.
const width = 16

// row holds one word of each key's state or message.
type row [width]uint64

type chain [8]row

// block is one message block of each key. The kernels expect words first.
type block struct {
	words   [blake2b.BlockSize / 8]row
	counter row // bytes hashed, this block included
	final   row // all ones in a key's last block
}

//go:noescape
func compressAVX512(out, in *chain, b *block)

//go:noescape
func compressAVX2(out, in *chain, b *block)

func (h *Hasher) compress(out, in *chain, b *block) {
	if h.level >= kernel.AVX512 {
		compressAVX512(out, in, b)
	} else {
		compressAVX2(out, in, b)
	}
}

// worthwhile is how many blocks x/crypto hashes in the time of a kernel call.
func (h *Hasher) worthwhile() int {
	if h.level >= kernel.AVX512 {
		return 3
	}
	return 6
}

// group is the scratch space for hashing up to width keys.
type group struct {
	block
	initial, state chain
	used           int // rows of words that may not be zero
}

// sumVectors is SumMany, unless it returns 0 for the keys that it has done.
func (h *Hasher) sumVectors(dst []uint64, batch *keys.Batch, start, n int) int {
	if h.level == kernel.Portable {
		return 0
	}
	var space [unsafe.Sizeof(group{}) + 64]byte // the stack is not aligned for vectors
	g := (*group)(unsafe.Pointer(&space[-uintptr(unsafe.Pointer(&space))&63]))
	for i, word := range &h.initial {
		for lane := range width {
			g.initial[i][lane] = word
		}
	}
	var list [width][]byte
	for i := h.sumEqual(dst, g, batch, start, n); i < n; i += width {
		members := list[:min(width, n-i)]
		for lane := range members {
			if batch.Kind == keys.Integers {
				list[lane] = (*[8]byte)(unsafe.Pointer(&batch.Words[start+i+lane]))[:]
			} else {
				list[lane] = batch.At(start + i + lane)
			}
		}
		for lane, left := 0, h.sumGroup(dst[i:], n, g, members); left != 0; lane, left = lane+1, left>>1 {
			if left&1 != 0 {
				h.sumInto(dst[i+lane:], n, batch, start+i+lane)
			}
		}
	}
	return n
}

// sumEqual hashes whole groups of keys that share a length and fit in a block,
// and returns how many keys that is. Only their words differ from group to group.
func (h *Hasher) sumEqual(dst []uint64, g *group, batch *keys.Batch, start, n int) (done int) {
	data, size := batch.Data, batch.Width
	switch {
	case batch.Kind == keys.Integers:
		data, size = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(batch.Words))), 8*len(batch.Words)), 8
	case batch.Kind != keys.Fixed || size == 0 || size > blake2b.BlockSize:
		return 0
	}
	g.used = (size + 7) / 8
	for lane := range width {
		g.counter[lane], g.final[lane] = h.prefix+uint64(size), ^uint64(0)
	}
	for ; done+width <= n; done += width {
		members := data[(start+done)*size:][:width*size]
		for word := range size / 8 {
			g.words[word].gather(unsafe.Pointer(&members[8*word]), size)
		}
		if size%8 != 0 {
			for lane := range width {
				g.words[size/8][lane] = tail(members[lane*size:][:size], size%8)
			}
		}
		h.compress(&g.state, &g.initial, &g.block)
		h.store(dst[done:], n, &g.state, 1<<width-1)
	}
	return done
}

func (r *row) gather(first unsafe.Pointer, stride int) {
	for lane := range r {
		r[lane] = *(*uint64)(unsafe.Add(first, lane*stride))
	}
}

// store writes the digests of a set of lanes.
func (h *Hasher) store(dst []uint64, stride int, state *chain, set uint) {
	for j, lanes := 0, h.Lanes(); j < lanes; j++ {
		mask, out := ^uint64(0), dst[j*stride:]
		if j == lanes-1 {
			mask >>= -h.size & 7 * 8 // the digest's part of its last lane
		}
		if set == 1<<width-1 && mask == ^uint64(0) {
			*(*row)(out) = state[j]
			continue
		}
		for rest := set; rest != 0; rest &= rest - 1 {
			lane := bits.TrailingZeros(rest) & (width - 1)
			out[lane] = state[j][lane] & mask
		}
	}
}

// sumGroup hashes the members for as long as enough of them have blocks left.
// It returns the set of lanes that it leaves to x/crypto, which always has the
// seeded empty key: there, the seed's own block is the last.
func (h *Hasher) sumGroup(dst []uint64, stride int, g *group, members [][]byte) (left uint) {
	active := uint(1)<<len(members) - 1
	in := &g.initial
	for offset := 0; bits.OnesCount(active) >= h.worthwhile(); offset += blake2b.BlockSize {
		ending, empty := g.load(members, offset, h.prefix)
		ending &= active
		h.compress(&g.state, in, &g.block)
		in, active = &g.state, active&^ending
		if h.seed != 0 {
			left |= empty
		}
		h.store(dst, stride, &g.state, ending)
	}
	return left | active
}

// load fills the block from each member's bytes at offset. It returns the sets
// of lanes that have no bytes after this block, and that have none at all.
func (g *group) load(members [][]byte, offset int, prefix uint64) (ending, empty uint) {
	clear(g.words[:g.used])
	used := 0
	for lane, key := range members {
		lane &= width - 1
		n := len(key) - offset
		g.final[lane] = 0
		if n <= blake2b.BlockSize {
			g.final[lane] = ^uint64(0)
			ending |= 1 << lane
		} else {
			n = blake2b.BlockSize
		}
		g.counter[lane] = prefix + uint64(offset+n)
		if n <= 0 {
			if len(key) == 0 {
				empty |= 1 << lane
			}
			continue
		}
		rest, word := key[offset:offset+n], 0
		for ; len(rest) >= 8; rest, word = rest[8:], word+1 {
			g.words[word&15][lane] = binary.LittleEndian.Uint64(rest)
		}
		if len(rest) > 0 {
			g.words[word&15][lane] = tail(key[:offset+n], len(rest))
			word++
		}
		used = max(used, word)
	}
	g.used = used
	return ending, empty
}

// tail returns the last n bytes of key, from 1 to 7, reading nothing outside it.
func tail(key []byte, n int) uint64 {
	switch {
	case len(key) >= 8:
		return binary.LittleEndian.Uint64(key[len(key)-8:]) >> (-n * 8 & 63)
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(key)) | uint64(binary.LittleEndian.Uint32(key[n-4:]))<<((n-4)*8&63)
	}
	return uint64(key[0]) | uint64(key[n/2])<<(n/2*8&63) | uint64(key[n-1])<<((n-1)*8&63)
}
