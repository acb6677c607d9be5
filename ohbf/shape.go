package ohbf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ohbf/ohbf/internal/blake"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/partitioned"
)

const (
	maxK     = 64
	maxBits  = 1 << 44
	maxLanes = 64
)

// shape is everything that decides which bits a key sets.
type shape struct {
	layout Layout
	hash   Hash
	seed   uint64
	sizes  []uint64
	blocks uint64 // 0 when partitioned
}

// shape applies the defaults, and leaves the sizes to the caller.
func (o settings) shape() shape {
	s := shape{layout: Partitioned, hash: BLAKE2b, blocks: o.blocks}
	if o.blocks != 0 {
		s.layout = Blocked
	}
	if s.layout = valueOr(o.layout, s.layout); s.layout == Blocked {
		s.hash = XXH3
	}
	s.hash, s.seed = valueOr(o.hash, s.hash), valueOr(o.seed, 0)
	return s
}

// admit checks an existing filter's shape against what the options ask for.
func (o settings) admit(s shape) error {
	asked := s
	asked.layout, asked.hash, asked.seed = valueOr(o.layout, s.layout), valueOr(o.hash, s.hash), valueOr(o.seed, s.seed)
	if o.blocks != 0 {
		asked.blocks = o.blocks
	}
	if differences := s.differences(asked); differences != "" {
		return failure(ErrMismatch, "the filter is not what the options ask for: %s", differences)
	}
	return nil
}

func valueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// validate is the one gate that every filter passes, however it is made.
func (s shape) validate() error {
	switch {
	case !s.layout.known():
		return invalid("unknown layout %d", s.layout)
	case !s.hash.known():
		return invalid("unknown hash %d", s.hash)
	case s.hash == External && s.seed != 0:
		return invalid("an external hash takes no seed")
	case len(s.sizes) < 1 || len(s.sizes) > maxK:
		return invalid("k is %d; a filter has from 1 to %d sizes", len(s.sizes), maxK)
	}
	for _, m := range s.sizes {
		if m < 2 || m > maxBits {
			return invalid("size %d is outside the range 2 to 2^44", m)
		}
	}
	for i, a := range s.sizes {
		for _, b := range s.sizes[i+1:] {
			if factor := gcd(a, b); factor != 1 {
				return failure(ErrNotCoprime, "%d and %d share the factor %d", a, b, factor)
			}
		}
	}
	switch sum := s.sum(); {
	case s.layout == Partitioned && s.blocks != 0:
		return invalid("blocks is %d, but the partitioned layout has none", s.blocks)
	case s.layout == Partitioned && sum > maxBits:
		return invalid("the sizes add up to %d bits; the limit is 2^44", sum)
	case s.layout == Blocked && (s.blocks < 1 || s.blocks > blocked.MaxBlocks):
		return invalid("blocks is %d; the blocked layout has from 1 to 2^32", s.blocks)
	case s.layout == Blocked && sum > blocked.Bits:
		return invalid("the sizes add up to %d bits; a block has %d", sum, blocked.Bits)
	}
	return nil
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// differences lists how two shapes differ, or is empty. It leaves out the
// seeds' values, which may be secret.
func (s shape) differences(t shape) string {
	var found []string
	note := func(differ bool, name string, a, b any) {
		if differ {
			found = append(found, fmt.Sprintf("%s %v against %v", name, a, b))
		}
	}
	note(s.layout != t.layout, "layout", s.layout, t.layout)
	note(s.hash != t.hash, "hash", s.hash, t.hash)
	note(!slices.Equal(s.sizes, t.sizes), "sizes", s.sizes, t.sizes)
	note(s.blocks != t.blocks, "blocks", s.blocks, t.blocks)
	if s.seed != t.seed {
		found = append(found, "another seed")
	}
	return strings.Join(found, "; ")
}

func (s shape) sum() (sum uint64) {
	for _, m := range s.sizes {
		sum += m
	}
	return sum
}

func (s shape) bitCount() uint64 {
	if s.layout == Blocked {
		return s.blocks * blocked.Bits
	}
	return s.sum()
}

func (s shape) byteCount() uint64 { return (s.bitCount() + 7) / 8 }

func (s shape) rate(keys uint64) float64 {
	if s.layout == Blocked {
		return blocked.Rate(s.sizes, s.blocks, keys)
	}
	return partitioned.Rate(s.sizes, keys)
}

// digest returns the bytes of hash that a key gets, and whether the sizes
// call for more than BLAKE2b has.
func (s shape) digest() (size int, capped bool) {
	switch {
	case s.hash == External:
		return 0, false
	case s.hash == XXH3 || s.layout == Blocked:
		return 8, false
	}
	size = partitioned.DigestSize(s.sizes)
	return min(size, blake.MaxSize), size > blake.MaxSize
}
