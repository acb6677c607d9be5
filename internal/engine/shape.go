package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Shape is everything that decides which bits a key sets. It is always valid.
type Shape struct {
	*geometry
	hash   Hash
	seed   uint64
	blocks uint64 // 0 when partitioned
}

// parameters is a shape as a caller or a file states it, which may not be valid.
type parameters struct {
	layout Layout
	hash   Hash
	seed   uint64
	sizes  []uint64
	blocks uint64
}

func (p parameters) shape() (Shape, error) {
	if err := p.checkChoices(); err != nil {
		return Shape{}, err
	}
	g, err := geometryOf(p.layout, p.sizes)
	if err != nil {
		return Shape{}, err
	}
	return Shape{g, p.hash, p.seed, p.blocks}, layouts[p.layout].checkBlocks(p.blocks)
}

// checkChoices checks the parameters that do not depend on the filter's size.
func (p parameters) checkChoices() error {
	switch {
	case !p.layout.known():
		return invalid("unknown layout %d", p.layout)
	case !p.hash.known():
		return invalid("unknown hash %d", p.hash)
	case p.hash.takes() == takesHashes && p.seed != 0:
		return invalid("an external hash takes no seed")
	}
	return nil
}

// differences lists how two filters' parameters differ, or is empty. It leaves
// out the seeds' values, which may be secret.
func (p parameters) differences(q parameters) string {
	var found []string
	note := func(name string, a, b any) { found = append(found, fmt.Sprintf("%s %v against %v", name, a, b)) }
	if p.layout != q.layout {
		note("layout", p.layout, q.layout)
	}
	if p.hash != q.hash {
		note("hash", p.hash, q.hash)
	}
	if !slices.Equal(p.sizes, q.sizes) {
		note("sizes", p.sizes, q.sizes)
	}
	if p.blocks != q.blocks {
		note("blocks", p.blocks, q.blocks)
	}
	if p.seed != q.seed {
		found = append(found, "another seed")
	}
	return strings.Join(found, "; ")
}

func (s Shape) parameters() parameters {
	return parameters{s.layout, s.hash, s.seed, s.sizes, s.blocks}
}

// Layout returns the arrangement of the bits.
func (s Shape) Layout() Layout { return s.layout }

// Hash returns the hash function.
func (s Shape) Hash() Hash { return s.hash }

// Seed returns the hash's seed, or 0.
func (s Shape) Seed() uint64 { return s.seed }

// Sizes returns a copy of the partitions' sizes.
func (s Shape) Sizes() []uint64 { return slices.Clone(s.sizes) }

// Blocks returns the number of blocks, or 0 for the partitioned layout.
func (s Shape) Blocks() uint64 { return s.blocks }

// BitCount returns the length of the bit array.
func (s Shape) BitCount() uint64 { return layouts[s.layout].bitCount(s.sum, s.blocks) }

// ByteCount is BitCount, rounded up to bytes.
func (s Shape) ByteCount() uint64 { return (s.BitCount() + 7) / 8 }

// usableBits leaves out the bits of a block that no partition covers.
func (s Shape) usableBits() uint64 { return max(1, s.blocks) * s.sum }

// Rate predicts the false-positive rate after n distinct keys.
func (s Shape) Rate(n uint64) float64 { return layouts[s.layout].rate(s.sizes, s.blocks, n) }

// DigestSize returns the bytes of hash that a key gets.
func (s Shape) DigestSize() int { return min(s.digestNeed, hashes[s.hash].digestLimit) }

// DigestCapped reports that the hash would give a longer digest if it had one.
func (s Shape) DigestCapped() bool { return hashes[s.hash].adjustable && s.DigestSize() < s.digestNeed }
