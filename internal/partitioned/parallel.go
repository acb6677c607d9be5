package partitioned

// Part is a stretch of an Array, in whole cache lines, for one of several writers
// to have to itself. It sets only those of a hash's bits that lie in it.
type Part struct {
	whole      Array       // the partitions that lie entirely inside
	edges      []partition // those that lie partly inside: at most two
	start, end uint64      // in bits
}

// Part returns stretch i of n equal ones.
func (a *Array) Part(i, n int) *Part {
	const lineBits = 512
	lines, tables := uint64(len(a.words)/8), *a.Tables
	p := &Part{
		whole: tables.Over(a.words),
		start: lines * uint64(i) / uint64(n) * lineBits, end: lines * uint64(i+1) / uint64(n) * lineBits,
	}
	tables.parts = nil
	for _, each := range a.parts {
		switch end := each.start + each.size.Value(); {
		case p.start <= each.start && end <= p.end:
			tables.parts = append(tables.parts, each)
		case p.start < end && each.start < p.end:
			p.edges = append(p.edges, each)
		}
	}
	return p
}

// AddMany is Array.AddMany, within the part.
func (p *Part) AddMany(hashes []uint64, lanes int) {
	var buffers [2][Run]uint64
	var inside [2][]uint64
	for e, edge := range p.edges {
		inside[e] = p.bitsInside(edge, buffers[e][:len(hashes)/lanes], hashes, lanes)
		if len(inside[e]) > 0 {
			p.whole.prefetch(0, inside[e])
		}
	}
	if len(p.whole.parts) > 0 {
		p.whole.AddMany(hashes, lanes)
	}
	for _, bits := range inside {
		if len(bits) > 0 {
			p.whole.set(0, bits)
		}
	}
}

// bitsInside returns those of the hashes' bits in a partition that lie in the part.
func (p *Part) bitsInside(edge partition, room, hashes []uint64, lanes int) []uint64 {
	edge.size.ModWideMany(room, hashes, lanes)
	kept, size := 0, p.end-p.start
	for _, position := range room {
		bit := edge.start + position
		room[kept] = bit
		if bit-p.start < size {
			kept++
		}
	}
	return room[:kept]
}

// TestAndAddMany is Array.TestAndAddMany, within the part. It sets out[i] to
// whether the bits of hash i that lie there were all set.
func (p *Part) TestAndAddMany(hashes []uint64, lanes int, out []bool) {
	p.whole.TestAndAddMany(hashes, lanes, out)
	var buffer [Run]uint64
	positions, words := buffer[:len(out)], p.whole.words
	for _, edge := range p.edges {
		edge.size.ModWideMany(positions, hashes, lanes)
		for i, position := range positions {
			if bit := edge.start + position; p.start <= bit && bit < p.end {
				out[i] = out[i] && words.Bit(bit) == 1
				words.Set(bit)
			}
		}
	}
}
