package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/shape"
)

// blockedLayout uses the lowest lane of a hash. Where a key has several blocks, each lies in an
// array of its own, and the hash is mixed anew for each array after the first.
type blockedLayout struct{ *blocked.Tables }

func newBlocked(sizes []uint64) layout { return blockedLayout{blocked.NewTables(sizes)} }

// mix is a bijection in which every bit affects both halves.
func mix(hash uint64) uint64 {
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func (blockedLayout) lanes() int { return 1 }

func (l blockedLayout) positions(dst, hashes []uint64, s shape.Shape, _ int) {
	if s.BlocksPerKey == 1 {
		l.Bits(dst, hashes, s.Blocks)
		return
	}
	blocks, k := s.Blocks/s.BlocksPerKey, len(s.Sizes)
	for _, hash := range hashes {
		for array := range s.BlocksPerKey {
			l.Bits(dst, []uint64{hash}, blocks)
			for i := range dst[:k] {
				dst[i] += array * blocks * shape.BlockBits
			}
			dst, hash = dst[k:], mix(hash)
		}
	}
}

// rate is, for each array, the mean over its blocks of the product of their partitions' fill.
func (l blockedLayout) rate(s shape.Shape, marks Marks) float64 {
	rate, blocks := 1.0, s.Blocks/s.BlocksPerKey
	for array := range s.BlocksPerKey {
		var sum float64
		marks.each(array*blocks, (array+1)*blocks, func(piece bitarray.Words, _ uint64) { sum += l.SumOfProducts(piece) })
		for _, size := range s.Sizes {
			sum /= float64(size)
		}
		rate *= min(1, sum/float64(blocks))
	}
	return rate
}

func (l blockedLayout) allIn(a cells.Array, s shape.Shape, hash []uint64, set cells.Set) bool {
	if s.BlocksPerKey == 1 {
		return l.AllCellsIn(a, hash[0], set)
	}
	for h, size := hash[0], len(a)/int(s.BlocksPerKey); len(a) > 0; h, a = mix(h), a[size:] {
		if !l.AllCellsIn(a[:size], h, set) {
			return false
		}
	}
	return true
}

func (l blockedLayout) allInRun(a cells.Array, s shape.Shape, r *Run, set cells.Set) {
	l.AllCellsInMany(a[:len(a)/int(s.BlocksPerKey)], r.Hashes, set, r.Out)
	for i := 0; s.BlocksPerKey > 1 && i < len(r.Hashes); i++ { // the first array rules out most absent keys
		r.Out[i] = r.Out[i] && l.allIn(a, s, r.Hashes[i:], set)
	}
}

func (l blockedLayout) bits(a Array) Probe {
	if a.BlocksPerKey == 1 {
		return &blockedBits{l.Over(a.Words), a.Atomic}
	}
	p, size := &severalBlocks{words: a.Words}, len(a.Words)/int(a.BlocksPerKey)
	for start := 0; start < len(a.Words); start += size {
		p.arrays = append(p.arrays, blockedBits{l.Over(a.Words[start : start+size]), a.Atomic})
	}
	return p
}

// blockedBits is the probe of one array of blocks.
type blockedBits struct {
	blocked.Array
	atomic bool
}

// OneBlock returns the array of a probe that gives a key one block of bits, or nil.
func OneBlock(p Probe) *blocked.Array {
	if bits, is := p.(*blockedBits); is {
		return &bits.Array
	}
	return nil
}

func (p *blockedBits) Do(op Op, hash []uint64, _ uint64) bool { return p.do(op, hash[0]) }

func (p *blockedBits) do(op Op, hash uint64) (present bool) {
	switch {
	case op == Contains:
		return p.Contains(hash)
	case p.atomic:
		present = op == TestAndAdd && p.Contains(hash)
		p.AddAtomic(hash)
	case op == Add:
		p.Add(hash)
	default:
		return p.TestAndAdd(hash)
	}
	return present
}

func (p *blockedBits) DoRun(op Op, r *Run) {
	switch next := (*blocked.Hashes)(r.Next); {
	case op == Contains:
		p.ContainsMany(r.Hashes, next, r.Out)
	case op == TestAndAdd:
		p.TestAndAddMany(r.Hashes, next, r.Out)
	case p.atomic:
		p.AddManyAtomic(r.Hashes, next)
	default:
		p.AddMany(r.Hashes, next)
	}
}

func (p *blockedBits) Prefetch(first *Run) { p.Array.Prefetch(first.Hashes) }

func (p *blockedBits) RunLimits() (hashes, lanes int) { return blocked.Run, 1 }

func (p *blockedBits) Marks(room bitarray.Words, start int, _ uint64) bitarray.Words {
	return p.Words()[start:][:len(room)]
}

// severalBlocks has a key if each of its arrays has.
type severalBlocks struct {
	arrays []blockedBits
	words  bitarray.Words
}

func (p *severalBlocks) Do(op Op, hash []uint64, _ uint64) bool {
	present, h := true, hash[0]
	for i := range p.arrays {
		if present = p.arrays[i].do(op, h) && present; !present && op == Contains {
			break
		}
		h = mix(h)
	}
	return present
}

func mixAll(dst, hashes []uint64) []uint64 {
	dst = dst[:len(hashes)]
	for i, hash := range hashes {
		dst[i] = mix(hash)
	}
	return dst
}

func (p *severalBlocks) DoRun(op Op, r *Run) {
	var hashes, next blocked.Hashes
	var out [blocked.Run]bool
	p.arrays[0].DoRun(op, r)
	own := Run{Hashes: r.Hashes, Next: r.Next, Out: out[:len(r.Hashes)]}
	for i := 1; i < len(p.arrays); i++ {
		mixAll(next[:], own.Next[:len(r.Hashes)])
		own.Hashes, own.Next = mixAll(hashes[:], own.Hashes), next[:]
		p.arrays[i].DoRun(op, borrow.Pointer(&own))
		if op.Answers() {
			KeepBoth(r.Out, own.Out)
		}
	}
}

func (p *severalBlocks) Prefetch(first *Run) {
	var room blocked.Hashes
	for i, hashes := 0, first.Hashes; i < len(p.arrays); i, hashes = i+1, mixAll(room[:], hashes) {
		p.arrays[i].Array.Prefetch(hashes)
	}
}

func (p *severalBlocks) RunLimits() (hashes, lanes int) { return blocked.Run, 1 }

func (p *severalBlocks) Marks(room bitarray.Words, start int, _ uint64) bitarray.Words {
	return p.words[start:][:len(room)]
}
