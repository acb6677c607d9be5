package engine

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/cells"
)

// blockedLayout keeps each key in one cache line.
type blockedLayout struct{}

func (blockedLayout) name() string      { return "blocked" }
func (blockedLayout) defaultHash() Hash { return XXH3 }

func (blockedLayout) choose(capacity uint64, rate float64) ([]uint64, uint64, error) {
	if rate < blocked.MinRate {
		return nil, 0, invalid("rate %v is below the blocked layout's limit of %v; use the partitioned layout", rate, blocked.MinRate)
	}
	sizes, blocks := blocked.Choose(capacity, rate)
	if sizes == nil {
		return nil, 0, invalid("capacity %d at rate %v needs more blocks than the limit of 2^32", capacity, rate)
	}
	return sizes, blocks, nil
}

func (blockedLayout) checkSum(sum uint64) error {
	if sum > blocked.Bits {
		return invalid("the sizes add up to %d bits; a block has %d", sum, blocked.Bits)
	}
	return nil
}

func (blockedLayout) checkBlocks(blocks uint64) error {
	if blocks < 1 || blocks > blocked.MaxBlocks {
		return invalid("blocks is %d; the blocked layout has from 1 to 2^32", blocks)
	}
	return nil
}

func (blockedLayout) bitCount(_, blocks uint64) uint64 { return blocks * blocked.Bits }

func (blockedLayout) rate(sizes []uint64, blocks, n uint64) float64 {
	return blocked.Rate(sizes, blocks, n)
}

func (blockedLayout) digestSize([]uint64) int { return 8 }

func (blockedLayout) leastRate() float64 { return blocked.MinRate }
func (blockedLayout) lanes() int         { return 1 }

func (blockedLayout) prepare(sizes []uint64) tables { return blockedTables{blocked.NewTables(sizes)} }

type blockedTables struct{ *blocked.Tables }

func (t blockedTables) probe(words bitarray.Words) arrayProbe { return &blockedProbe{t.Over(words)} }

func (t blockedTables) bits(dst, hashes []uint64, blocks uint64, _ int) { t.Bits(dst, hashes, blocks) }

func (t blockedTables) allIn(a cells.Array, hash []uint64, set cells.Set) bool {
	return t.AllCellsIn(a, hash[0], set)
}

func (t blockedTables) allInRun(a cells.Array, r *run, set cells.Set) {
	t.AllCellsInMany(a, r.hashes, set, r.out)
}

// blockedProbe uses the lowest lane of a hash.
type blockedProbe struct{ blocked.Array }

func (p *blockedProbe) add(hash []uint64)             { p.Add(hash[0]) }
func (p *blockedProbe) addAtomic(hash []uint64)       { p.AddAtomic(hash[0]) }
func (p *blockedProbe) contains(hash []uint64) bool   { return p.Contains(hash[0]) }
func (p *blockedProbe) testAndAdd(hash []uint64) bool { return p.TestAndAdd(hash[0]) }

func (p *blockedProbe) runLimits() (hashes, lanes int) { return blocked.Run, 1 }

func (p *blockedProbe) beginRuns(first *run) { p.Prefetch(first.hashes) }
func (p *blockedProbe) addRun(r *run)        { p.AddMany(r.hashes, (*blocked.Hashes)(r.next)) }
func (p *blockedProbe) addRunAtomic(r *run)  { p.AddManyAtomic(r.hashes, (*blocked.Hashes)(r.next)) }

func (p *blockedProbe) containsRun(r *run) {
	p.ContainsMany(r.hashes, (*blocked.Hashes)(r.next), r.out)
}

func (p *blockedProbe) testAndAddRun(r *run) {
	p.TestAndAddMany(r.hashes, (*blocked.Hashes)(r.next), r.out)
}

func (p *blockedProbe) locate(hash []uint64) (uint64, []uint64) {
	return p.Block(hash[0]), p.Positions(hash[0])
}

func (p *blockedProbe) currentRate() float64 { return p.CurrentRate() }

func (p *blockedProbe) hasStrayBits(stretch bitarray.Words) bool { return p.HasStrayBits(stretch) }
