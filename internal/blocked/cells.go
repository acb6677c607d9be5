package blocked

import (
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/prefetch"
)

// These serve an array that has a cell for each position, so that a block is four
// cache lines.

const cellLines = cells.Bits

// Bits writes the k positions of each hash to dst, one hash after another, as indexes
// into an array of this many blocks.
func (t *Tables) Bits(dst, hashes []uint64, blocks uint64) {
	parts := t.parts
	for i, hash := range hashes {
		block, _ := bits.Mul64(hash, blocks)
		own := dst[i*len(parts):][:len(parts)]
		for p := range parts {
			own[p] = block*Bits + parts[p].bit(hash)
		}
	}
}

// AllCellsIn is cells.Array.AllIn of the hash's positions. It reads each cell as soon
// as it knows where that lies.
func (t *Tables) AllCellsIn(a cells.Array, hash uint64, set cells.Set) bool {
	index, _ := bits.Mul64(hash, uint64(len(a))/(8*cellLines))
	block, all := (*[8 * cellLines]uint64)(a[8*cellLines*index:]), uint32(1)
	for _, p := range t.parts {
		all &= set.Holds(block[:], p.bit(hash))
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
		out[i] = t.AllCellsIn(a, hash, set)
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
