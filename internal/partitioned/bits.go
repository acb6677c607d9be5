package partitioned

// Bits writes the k bits of each of at most Run hashes to dst, one hash after
// another, as indexes into the array.
func (t *Tables) Bits(dst, hashes []uint64, lanes int) {
	if len(hashes) == lanes {
		for i, p := range t.parts {
			dst[i] = p.start + p.size.ModWide(hashes)
		}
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
