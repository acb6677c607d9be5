package engine

import (
	"runtime"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// Query is one key that many filters are asked about. It hashes the key once for each
// hash, seed and digest size among them.
type Query struct {
	key   []byte
	known [8]hashed // when they are all in use, the oldest gives way
	count int
}

type hashed struct {
	hash       Hash
	digestSize uint8
	lanes      uint8
	seed       uint64
	digest     digest
}

// NewQuery returns the query for a key, which it does not copy.
func NewQuery(key []byte) Query { return Query{key: key} }

// in reports whether a filter may have the key.
func (q *Query) in(f *Filter) bool {
	f.mustTake(takesKeys)
	h := q.hashFor(f)
	if f.direct.ReadsIntegers() { // a filter with kernels, which take a hash too
		return f.direct.ContainsHash(&h.digest[0])
	}
	present := f.probe.contains(borrowSlice(h.digest[:h.lanes]))
	runtime.KeepAlive(f)
	return present
}

// InEach sets out[i] to whether filters[i] may have the key. It returns the trouble of a growing
// filter that lacks a stage, if there is one; the answers hold all the same.
func (q *Query) InEach(filters []*Filter, out []bool) (trouble error) {
	for len(filters) > 0 {
		first, done := filters[0], 1
		if len(filters) > 1 && first.hasBlocksLike(&first.shape) && filters[1].hasBlocksLike(&first.shape) {
			done = inAlike(filters, q.hashFor(first).digest[0], out)
		} else if out[0] = q.in(first); trouble == nil {
			trouble = first.Trouble(Contains)
		}
		filters, out = filters[done:], out[done:]
	}
	return trouble
}

// hasBlocksLike reports whether f is a plain, blocked XXH3 filter with kernels, and has the
// sizes and the seed of s. In all such filters a key has the same bits within its block.
func (f *Filter) hasBlocksLike(s *Shape) bool {
	return f.direct.ReadsIntegers() && f.shape.geometry == s.geometry && f.shape.seed == s.seed
}

// EachRun is the most filters that InEach works on together.
const EachRun = 256

// inAlike answers for the leading filters that are like the first, and returns how many
// those were. It finds the key's bits once. The first words of a block rule out most
// filters, so one loop tests only those, and a second finishes the rest. Neither has a call
// or a branch on an answer, so the processor overlaps their cache misses.
func inAlike(filters []*Filter, hash uint64, out []bool) (n int) {
	like, tables := filters[0].shape, filters[0].shape.tables.(blockedTables)
	var positions [MaxK]uint64
	var bits [8]uint64
	tables.Bits(positions[:], []uint64{hash}, 1)
	for _, position := range positions[:len(like.sizes)] {
		bits[position/64] |= 1 << bitarray.Shift(position)
	}
	missing := func(block *[8]uint64, word int) uint64 { return bits[word] &^ relaxed.Load(&block[word]) }
	blockIn := func(f *Filter) *[8]uint64 {
		array := tables.Over(f.words)
		return (*[8]uint64)(f.words[8*array.Block(hash):])
	}

	var undecided [EachRun]uint8
	var count uint
	for filters = filters[:min(len(filters), EachRun)]; n < len(filters) && filters[n].hasBlocksLike(&like); n++ {
		block := blockIn(filters[n])
		undecided[count%EachRun] = uint8(n)
		if missing(block, 0)|missing(block, 1)|missing(block, 2) == 0 {
			count++
		}
	}
	clear(out[:n])
	for _, i := range undecided[:count] {
		block := blockIn(filters[i])
		out[i] = missing(block, 3)|missing(block, 4)|missing(block, 5)|missing(block, 6)|missing(block, 7) == 0
	}
	return n
}

func (q *Query) hashFor(f *Filter) *hashed {
	for i := range min(q.count, len(q.known)) {
		if h := &q.known[i]; h.seed == f.shape.seed && h.hash == f.shape.hash && h.digestSize == f.digestSize {
			return h
		}
	}
	h := &q.known[q.count%len(q.known)]
	q.count++
	h.hash, h.digestSize, h.seed = f.shape.hash, f.digestSize, f.shape.seed
	h.lanes = uint8(len(f.hashOf(&h.digest, q.key)))
	return h
}
