package blocked

import "math/bits"

// Bits writes the k bits of each hash to dst, one hash after another, as indexes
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
