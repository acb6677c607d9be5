package shape

import (
	"slices"
	"unsafe"

	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/memo"
)

// Limits of every layout.
const (
	MaxK    = 64
	maxBits = 1 << 44
)

// Geometry is a layout with valid sizes, and what follows from those two. It never changes.
// Stages share one, and so the probes' tables, which is what makes a small filter cheap.
type Geometry struct {
	Layout     Layout
	Sizes      []uint64
	Sum        uint64 // of the sizes
	digestNeed int    // the bytes of hash that a key's positions need
}

type geometryKey struct {
	layout Layout
	sizes  string // their bytes
}

func keyOf(layout Layout, sizes []uint64) geometryKey {
	return geometryKey{layout, unsafe.String((*byte)(unsafe.Pointer(&sizes[0])), 8*len(sizes))}
}

var geometries memo.Table[geometryKey, *Geometry]

// geometryOf is the one gate that all sizes pass, however a filter is made.
func geometryOf(layout Layout, sizes []uint64) (*Geometry, error) {
	if !layout.Known() {
		return nil, errs.Invalid("unknown layout %d", layout)
	}
	if len(sizes) < 1 || len(sizes) > MaxK {
		return nil, errs.Invalid("k is %d; a filter has from 1 to %d sizes", len(sizes), MaxK)
	}
	if g, seen := geometries.Get(keyOf(layout, borrow.Slice(sizes))); seen {
		return g, nil
	}
	g := &Geometry{Layout: layout, Sizes: slices.Clone(borrow.Slice(sizes))}
	if err := checkSizes(g.Sizes); err != nil {
		return nil, err
	}
	g.Sum, g.digestNeed = sumOf(g.Sizes), layouts[layout].digestSize(g.Sizes)
	geometries.Put(keyOf(layout, g.Sizes), g)
	return g, nil
}

func checkSizes(sizes []uint64) error {
	for _, m := range sizes {
		if m < 2 || m > maxBits {
			return errs.Invalid("size %d is outside the range 2 to 2^44", m)
		}
	}
	for i, a := range sizes {
		for _, b := range sizes[i+1:] {
			if factor := gcd(a, b); factor != 1 {
				return errs.New(errs.ErrNotCoprime, "%d and %d share the factor %d", a, b, factor)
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
