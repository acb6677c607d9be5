package stage

import (
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
)

// These work on a whole stage, at the tick now.

// Describe returns how the stage stands.
func (s *Stage) Describe() shape.Stage {
	return shape.Stage{
		Shape: s.Shape, Held: atomic.LoadUint64(s.Held),
		Room: atomic.LoadUint64(&s.Control.Room), Swept: atomic.LoadUint64(s.Swept),
	}
}

// Restore is the reverse of Describe.
func (s *Stage) Restore(d shape.Stage) {
	atomic.StoreUint64(&s.Control.FullAt, 0)
	atomic.StoreUint64(&s.Control.Room, d.Room)
	atomic.StoreUint64(s.Swept, d.Swept)
	atomic.StoreUint64(s.Held, d.Held)
}

// Marks returns which positions are set.
func (s *Stage) Marks(now uint64) probe.Marks { return probe.Marks{Array: &s.Array, Now: now} }

// Rate returns the chance that a key never added is reported present.
func (s *Stage) Rate(now uint64) float64 { return s.Marks(now).Rate() }

// Set returns how many positions are set.
func (s *Stage) Set(now uint64) uint64 { return s.Marks(now).Count(0, s.Shape.Positions()) }

// Keys estimates the number of distinct keys.
func (s *Stage) Keys(now uint64) float64 { return s.KeysThatSet(s.Set(now)) }

// HasStrayBits reports whether a piece of an array, which starts at a word that is a multiple of
// 32, has anything set outside the partitions.
func HasStrayBits(s shape.Shape, kind shape.Kind, piece bitarray.Words, start int) bool {
	used, span := kind.CellBits()*s.Sum, kind.CellBits()*s.Span()
	if s.Blocks == 0 { // only the padding is outside
		first, end := 64*uint64(start), 64*uint64(start+len(piece))
		return used < end && piece.Count(max(used, first)-first, end-first) != 0
	}
	for ; used < span; used = used&^63 + 64 {
		var all uint64
		for i := used / 64; i < uint64(len(piece)); i += span / 64 {
			all |= piece.Ordered(i)
		}
		if all>>(used%64) != 0 {
			return true
		}
	}
	return false
}
