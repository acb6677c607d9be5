//go:build !purego

package partitioned

import (
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/kernel"
)

// A single call reduces its hash by eight partitions at once, one in each
// 32-bit lane of an AVX2 vector, by the method of package fastmod. Then it
// probes them all together, so that its cache misses overlap.

const (
	vectorParts    = 8  // partitions in a vector
	maxVectorParts = 64 // the most partitions that the kernels take
	maxVectorLanes = 8  // the widest hash that they take
)

// vectorTable is the partitions as the vector kernels read them.
// The zero value takes no hash.
type vectorTable struct {
	// For each eight partitions, rows has their sizes, their starts, and then
	// 2*lanes+1 digits of 1/size in base 2^32. The last partition is repeated to
	// fill the last eight.
	rows  [][vectorParts]uint32
	step  int // the bytes that the rows of eight partitions take
	parts int
	lanes int // the widest hash that the digits serve
	// bias is the most that truncation takes from the fraction hash/size, in
	// units of 2^-32. A remainder is exact while bias times the size is below 2^32.
	bias uint64
}

func newVectorTable(parts []partition, level kernel.Level) vectorTable {
	var largest, total uint64
	digestBits := 64 // an upper bound on DigestSize, and quicker to work out
	for _, p := range parts {
		m := p.size.Value()
		largest, total, digestBits = max(largest, m), total+m, digestBits+bits.Len64(m)
	}
	// The least bias is 3, for one lane, and the kernels index bits with 32-bit numbers.
	if level == kernel.Portable || len(parts) > maxVectorParts || 3*min(largest, 1<<32) >= 1<<32 || total > 1<<32 {
		return vectorTable{}
	}
	lanes := min(maxVectorLanes, (digestBits+63)/64, int((1<<32-1)/largest-1)/2)
	digits, eights := 2*lanes+1, (len(parts)+vectorParts-1)/vectorParts
	t := vectorTable{
		rows: make([][vectorParts]uint32, eights*(2+digits)), step: (2 + digits) * 4 * vectorParts,
		parts: len(parts), lanes: lanes, bias: uint64(digits),
	}
	for i := range eights * vectorParts {
		p, rows, column := parts[min(i, len(parts)-1)], t.rows[i/vectorParts*(2+digits):], i%vectorParts
		m, rest := uint32(p.size.Value()), uint32(1)
		rows[0][column], rows[1][column] = m, uint32(p.start)
		for j := range digits {
			rows[2+j][column], rest = bits.Div32(rest, 0, m)
		}
	}
	return t
}

// take reports whether the kernels can take hashes of so many lanes.
func (t *vectorTable) take(lanes int) bool { return uint(lanes-1) < uint(t.lanes) }

// locateOne sets indexes[i] to the index in the array of the hash's bit in partition i.
//
//go:noescape
func locateOne(t *vectorTable, hash []uint64, indexes *Indexes)

// These kernels take one or more hashes in turn. Lane j of hash i is at j*n+i.

//go:noescape
func addEach(t *vectorTable, words, hashes *uint64, lanes, n int)

//go:noescape
func containsEach(t *vectorTable, words, hashes *uint64, lanes, n int, out *bool)

//go:noescape
func testAndAddEach(t *vectorTable, words, hashes *uint64, lanes, n int, out *bool)

//direct:nosplit
func (t *vectorTable) add(words bitarray.Words, hashes []uint64, lanes, n int) {
	addEach(t, unsafe.SliceData(words), unsafe.SliceData(hashes), lanes, n)
}

func (t *vectorTable) contains(words bitarray.Words, hashes []uint64, lanes int, out []bool) {
	containsEach(t, unsafe.SliceData(words), unsafe.SliceData(hashes), lanes, len(out), unsafe.SliceData(out))
}

func (t *vectorTable) testAndAdd(words bitarray.Words, hashes []uint64, lanes int, out []bool) {
	testAndAddEach(t, unsafe.SliceData(words), unsafe.SliceData(hashes), lanes, len(out), unsafe.SliceData(out))
}

//direct:nosplit
func (t *vectorTable) containsOne(words bitarray.Words, hash []uint64) (present bool) {
	containsEach(t, unsafe.SliceData(words), unsafe.SliceData(hash), len(hash), 1, &present)
	return present
}

//direct:nosplit
func (t *vectorTable) testAndAddOne(words bitarray.Words, hash []uint64) (present bool) {
	testAndAddEach(t, unsafe.SliceData(words), unsafe.SliceData(hash), len(hash), 1, &present)
	return present
}

func (t *vectorTable) locate(hash []uint64, indexes *Indexes) { locateOne(t, hash, indexes) }
