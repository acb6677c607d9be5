package engine

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/partitioned"
	"github.com/ohbf/ohbf/internal/primes"
)

// partitionedLayout is the paper's: the partitions lie end to end.
type partitionedLayout struct{}

func (partitionedLayout) name() string      { return "partitioned" }
func (partitionedLayout) defaultHash() Hash { return BLAKE2b }

// ChoosePartitions returns the k consecutive primes whose sum is nearest bits.
func ChoosePartitions(bits uint64, k int) ([]uint64, error) {
	if k < 1 || k > MaxK {
		return nil, invalid("k is %d; it must be from 1 to %d", k, MaxK)
	}
	if bits < 1 || bits > maxBits {
		return nil, invalid("bits is %d; it must be from 1 to 2^44", bits)
	}
	return primes.Nearest(bits, k), nil
}

func (partitionedLayout) choose(capacity uint64, rate float64) ([]uint64, uint64, error) {
	bits, k := partitioned.Classic(capacity, rate)
	if k > MaxK {
		return nil, 0, invalid("rate %v needs k = %.0f; the limit is %d", rate, k, MaxK)
	}
	if bits > maxBits {
		return nil, 0, invalid("capacity %d at rate %v needs %.0f bits; the limit is 2^44", capacity, rate, bits)
	}
	sizes := partitioned.Choose(capacity, rate, uint64(bits), int(k), maxBits)
	if sumOf(sizes) > maxBits {
		return nil, 0, invalid("capacity %d at rate %v needs more bits than the limit of 2^44", capacity, rate)
	}
	return sizes, 0, nil
}

func (partitionedLayout) checkSum(sum uint64) error {
	if sum > maxBits {
		return invalid("the sizes add up to %d bits; the limit is 2^44", sum)
	}
	return nil
}

func (partitionedLayout) checkBlocks(blocks uint64) error {
	if blocks != 0 {
		return invalid("blocks is %d, but the partitioned layout has none", blocks)
	}
	return nil
}

func (partitionedLayout) bitCount(sum, _ uint64) uint64 { return sum }

func (partitionedLayout) rate(sizes []uint64, _, n uint64) float64 { return partitioned.Rate(sizes, n) }

func (partitionedLayout) digestSize(sizes []uint64) int { return partitioned.DigestSize(sizes) }

func (partitionedLayout) leastRate() float64 { return 0 }
func (partitionedLayout) lanes() int         { return MaxLanes }

func (partitionedLayout) prepare(sizes []uint64) tables {
	return partitionedTables{partitioned.NewTables(sizes)}
}

type partitionedTables struct{ *partitioned.Tables }

func (t partitionedTables) probe(words bitarray.Words) arrayProbe {
	return &partitionedProbe{t.Over(words)}
}

func (t partitionedTables) bits(dst, hashes []uint64, _ uint64, n int) {
	t.Bits(dst, hashes, len(hashes)/n)
}

type partitionedProbe struct{ partitioned.Array }

func (p *partitionedProbe) add(hash []uint64)             { p.Add(hash) }
func (p *partitionedProbe) addAtomic(hash []uint64)       { p.AddAtomic(hash) }
func (p *partitionedProbe) contains(hash []uint64) bool   { return p.Contains(hash) }
func (p *partitionedProbe) testAndAdd(hash []uint64) bool { return p.TestAndAdd(hash) }

func (p *partitionedProbe) runLimits() (hashes, lanes int) { return partitioned.Run, MaxLanes }

// beginRuns has nothing to do: this probe prefetches within each run.
func (p *partitionedProbe) beginRuns(*run) {}

func (p *partitionedProbe) addRun(r *run)        { p.AddMany(r.hashes, r.lanes) }
func (p *partitionedProbe) addRunAtomic(r *run)  { p.AddManyAtomic(r.hashes, r.lanes) }
func (p *partitionedProbe) containsRun(r *run)   { p.ContainsMany(r.hashes, r.lanes, r.out) }
func (p *partitionedProbe) testAndAddRun(r *run) { p.TestAndAddMany(r.hashes, r.lanes, r.out) }

func (p *partitionedProbe) divide(op Operation, workers int) division {
	if op == Contains {
		return nil
	}
	parts := make([]runWriter, workers)
	for i := range parts {
		parts[i] = partitionedPart{p.Part(i, workers)}
	}
	return divideByRuns(workers, parts)
}

func (p *partitionedProbe) locate(hash []uint64) (uint64, []uint64) { return 0, p.Positions(hash) }

func (p *partitionedProbe) currentRate() float64 { return p.CurrentRate() }

// hasStrayBits is false: there is no gap between these partitions.
func (p *partitionedProbe) hasStrayBits(bitarray.Words) bool { return false }

type partitionedPart struct{ *partitioned.Part }

func (p partitionedPart) addRun(r *run)        { p.AddMany(r.hashes, r.lanes) }
func (p partitionedPart) testAndAddRun(r *run) { p.TestAndAddMany(r.hashes, r.lanes, r.out) }
