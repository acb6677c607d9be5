package blocked

import (
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/prefetch"
)

// These serve an array that has a cell for each position, so that a block is four
// cache lines.

const cellLines = cells.Bits

// Bits writes the k positions of a hash to dst, from index at on, in an array of this many
// blocks that starts at a position.
//
//direct:nosplit
func (t *Tables) Bits(dst bitarray.Words, at, hash, blocks, start uint64) {
	block, _ := bits.Mul64(hash, blocks)
	start += block * Bits
	for p, parts := 0, t.parts; p < len(parts); p++ {
		*dst.At(at + uint64(p)) = start + parts[p].bit(uint64(uint32(hash)))
	}
}

// AllCellsIn is cells.Array.AllIn of those positions. It reads each cell as soon as it knows
// where that lies.
//
//direct:nosplit
func (t *Tables) AllCellsIn(a cells.Array, hash, blocks, start uint64, set cells.Set) bool {
	block, _ := bits.Mul64(hash, blocks)
	all, own := uint32(1), cells.Array((*[8 * cellLines]uint64)(unsafe.Pointer(bitarray.Words(a).At((start + block*Bits) / 16)))[:])
	for p, parts := 0, t.parts; p < len(parts); p++ {
		all &= set.Holds(own, parts[p].bit(uint64(uint32(hash))))
	}
	return all == 1
}

// AllCellsInMany sets out[i] to AllCellsIn of hashes[i].
func (t *Tables) AllCellsInMany(a cells.Array, hashes []uint64, set cells.Set, out []bool) {
	const step, ahead = 2, 8 // in keys
	for i := 0; i < min(ahead, len(hashes)); i += step {
		prefetchCells(a, hashes[i], hashes[min(i+1, len(hashes)-1)])
	}
	for i, hash := range hashes {
		if next := i + ahead; i%step == 0 && next < len(hashes) {
			prefetchCells(a, hashes[next], hashes[min(next+1, len(hashes)-1)])
		}
		out[i] = t.AllCellsIn(a, hash, uint64(len(a))/(8*cellLines), 0, set)
	}
}

// prefetchCells starts fetching the blocks of two hashes.
func prefetchCells(a cells.Array, first, second uint64) {
	const line, size = Bits / 8, cellLines * Bits / 8
	x, _ := bits.Mul64(first, uint64(len(a))/(8*cellLines))
	y, _ := bits.Mul64(second, uint64(len(a))/(8*cellLines))
	x, y = x*size, y*size
	prefetch.Lines(unsafe.Pointer(&a[0]), []uint64{x, x + line, x + 2*line, x + 3*line, y, y + line, y + 2*line, y + 3*line})
}
