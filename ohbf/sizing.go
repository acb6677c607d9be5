package ohbf

import (
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/primes"
)

// Sizing describes the filter that [New] makes from the same arguments.
type Sizing struct {
	Layout Layout
	Hash   Hash
	K      int      // the number of partitions, and of bits that a key sets
	Sizes  []uint64 // the partitions' sizes, in bits
	Blocks uint64   // 0 when partitioned
	Bits   uint64   // the length of the bit array
	Bytes  uint64   // the same, rounded up to bytes
	Rate   float64  // the predicted false-positive rate at capacity

	DigestSize   int  // see [Filter.DigestSize]
	DigestCapped bool // see [Filter.DigestCapped]

	_ struct{} // fields may be added
}

// Plan sizes a filter for capacity keys at a false-positive rate, without
// allocating it.
func Plan(capacity uint64, rate float64, options ...Option) (Sizing, error) {
	s, err := settle(options).plan(capacity, rate)
	if err != nil {
		return Sizing{}, err
	}
	sizing := Sizing{
		Layout: s.layout, Hash: s.hash, K: len(s.sizes), Sizes: s.sizes, Blocks: s.blocks,
		Bits: s.bitCount(), Bytes: s.byteCount(), Rate: s.rate(capacity),
	}
	sizing.DigestSize, sizing.DigestCapped = s.digest()
	return sizing, nil
}

// ChoosePartitions returns the k consecutive primes whose sum is nearest bits,
// and on a tie the smaller ones. The limits are 2^44 bits and a k of 64.
func ChoosePartitions(bits uint64, k int) ([]uint64, error) {
	if k < 1 || k > maxK {
		return nil, invalid("k is %d; it must be from 1 to %d", k, maxK)
	}
	if bits < 1 || bits > maxBits {
		return nil, invalid("bits is %d; it must be from 1 to 2^44", bits)
	}
	return primes.Nearest(bits, k), nil
}

func (o settings) plan(capacity uint64, rate float64) (shape, error) {
	s := o.shape()
	var err error
	switch floor := float64(capacity) / (1 << 64); {
	case capacity < 1:
		err = invalid("capacity is 0; it must be at least 1")
	case !(rate > 0 && rate < 1):
		err = invalid("rate is %v; it must be above 0 and below 1", rate)
	case o.blocks != 0:
		err = invalid("blocks goes with explicit sizes; here capacity and rate decide it")
	case s.layout == Blocked:
		s.sizes, s.blocks, err = planBlocked(capacity, rate)
	case s.hash == XXH3 && floor > rate/100:
		err = invalid("rate %v is too low for %d keys with XXH3, whose 64 bits alone collide at %.2g; use BLAKE2b", rate, capacity, floor)
	default:
		s.sizes, err = planPartitioned(capacity, rate)
	}
	if err != nil {
		return shape{}, err
	}
	return s, s.validate()
}

func planPartitioned(capacity uint64, rate float64) ([]uint64, error) {
	bits, k := partitioned.Classic(capacity, rate)
	if k > maxK {
		return nil, invalid("rate %v needs k = %.0f; the limit is %d", rate, k, maxK)
	}
	if bits > maxBits {
		return nil, invalid("capacity %d at rate %v needs %.0f bits; the limit is 2^44", capacity, rate, bits)
	}
	sizes := partitioned.Choose(capacity, rate, uint64(bits), int(k), maxBits)
	if (shape{sizes: sizes}).sum() > maxBits {
		return nil, invalid("capacity %d at rate %v needs more bits than the limit of 2^44", capacity, rate)
	}
	return sizes, nil
}

// planBlocked need not check the floor of a 64-bit hash: at MinRate it binds
// only past MaxBlocks.
func planBlocked(capacity uint64, rate float64) ([]uint64, uint64, error) {
	if rate < blocked.MinRate {
		return nil, 0, invalid("rate %v is below the blocked layout's limit of %v; use the partitioned layout", rate, blocked.MinRate)
	}
	sizes, blocks := blocked.Choose(capacity, rate)
	if sizes == nil {
		return nil, 0, invalid("capacity %d at rate %v needs more blocks than the limit of 2^32", capacity, rate)
	}
	return sizes, blocks, nil
}
