package engine

import "runtime"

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

// In reports whether a filter may have the key.
func (q *Query) In(f *Filter) bool {
	f.mustTake(takesKeys)
	h := q.hashFor(f)
	if f.direct.ReadsIntegers() { // a filter with kernels, which take a hash too
		return f.direct.ContainsHash(&h.digest[0])
	}
	present := f.probe.contains(borrowSlice(h.digest[:h.lanes]))
	runtime.KeepAlive(f)
	return present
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
