package partitioned

import "github.com/ohbf/ohbf/internal/bitarray"

// BitsOfOne writes the k bits of a hash to dst, as indexes into the array.
//
//direct:nosplit
func (t *Tables) BitsOfOne(dst bitarray.Words, hash []uint64) {
	for i, parts := 0, t.parts; i < len(parts); i++ {
		if p := &parts[i]; len(hash) == 1 {
			*dst.At(uint64(i)) = p.start + p.size.Mod(hash[0])
		} else {
			*dst.At(uint64(i)) = p.start + p.size.ModWide(hash)
		}
	}
}

// Bits writes the k bits of each of at most Run hashes to dst, one hash after
// another, as indexes into the array.
func (t *Tables) Bits(dst, hashes []uint64, lanes int) {
	if len(hashes) == lanes {
		t.BitsOfOne(dst[:len(t.parts)], hashes)
		return
	}
	var buffer [Run]uint64
	positions := buffer[:len(hashes)/lanes]
	for i, p := range t.parts {
		p.size.ModWideMany(positions, hashes, lanes)
		for key, position := range positions {
			dst[key*len(t.parts)+i] = p.start + position
		}
	}
}
