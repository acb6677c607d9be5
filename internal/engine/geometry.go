package engine

import (
	"slices"
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
)

// Limits of every layout.
const (
	MaxK    = 64
	maxBits = 1 << 44
)

// geometry is a layout with valid sizes, and all that follows from those two. It
// never changes. Filters share one, which is what makes a small filter cheap.
type geometry struct {
	layout     Layout
	sizes      []uint64
	sum        uint64 // of the sizes
	digestNeed int    // the bytes of hash that a key's positions need
	tables     tables
}

type geometryKey struct {
	layout Layout
	level  kernel.Level // tests make filters for each kernel in one process
	sizes  string       // their bytes
}

func keyOf(layout Layout, sizes []uint64) geometryKey {
	return geometryKey{layout, kernel.Active, unsafe.String((*byte)(unsafe.Pointer(&sizes[0])), 8*len(sizes))}
}

var geometries memo[geometryKey, *geometry]

// geometryOf is the one gate that all sizes pass, however a filter is made. The
// layout must be known.
func geometryOf(layout Layout, sizes []uint64) (*geometry, error) {
	if len(sizes) < 1 || len(sizes) > MaxK {
		return nil, invalid("k is %d; a filter has from 1 to %d sizes", len(sizes), MaxK)
	}
	if g, seen := geometries.get(keyOf(layout, borrowSlice(sizes))); seen {
		return g, nil
	}
	g := &geometry{layout: layout, sizes: slices.Clone(borrowSlice(sizes))}
	g.sum = sumOf(g.sizes)
	if err := checkSizes(g.sizes); err != nil {
		return nil, err
	}
	if err := layouts[layout].checkSum(g.sum); err != nil {
		return nil, err
	}
	g.digestNeed, g.tables = layouts[layout].digestSize(g.sizes), layouts[layout].prepare(g.sizes)
	geometries.put(keyOf(layout, g.sizes), g)
	return g, nil
}

func checkSizes(sizes []uint64) error {
	for _, m := range sizes {
		if m < 2 || m > maxBits {
			return invalid("size %d is outside the range 2 to 2^44", m)
		}
	}
	for i, a := range sizes {
		for _, b := range sizes[i+1:] {
			if factor := gcd(a, b); factor != 1 {
				return failure(ErrNotCoprime, "%d and %d share the factor %d", a, b, factor)
			}
		}
	}
	return nil
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func sumOf(sizes []uint64) (sum uint64) {
	for _, m := range sizes {
		sum += m
	}
	return sum
}
