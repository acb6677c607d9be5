package probe

import (
	"sync"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/shape"
)

// blockedLayout uses the lowest lane of a hash. Where a key has several blocks, each lies in an
// array of its own, and the hash is mixed anew for each array after the first.
type blockedLayout struct{}

func newBlocked(sizes []uint64) *tables {
	return &tables{layout: blockedLayout{}, lanes: 1, longestRun: blocked.Run, blocked: blocked.NewTables(sizes)}
}

// mix is a bijection in which every bit affects both halves.
func mix(hash uint64) uint64 {
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func mixAll(dst, hashes []uint64) []uint64 {
	dst = dst[:len(hashes)]
	for i, hash := range hashes {
		dst[i] = mix(hash)
	}
	return dst
}

// usual holds the tables for the sizes that are chosen for blocks, by their number less one.
var usual [16]atomic.Pointer[blocked.Tables]

// PrepareUsualBlocks lets InUsualBlocks answer.
var PrepareUsualBlocks = sync.OnceFunc(func() {
	for i, sizes := range shape.BlockSizes {
		usual[i].Store(blocked.NewTables(sizes))
	}
})

// InUsualBlocks looks a hash up in an array of bits that has no probe, given its sizes as files
// store them. It has no answer unless those are the ones that are chosen for blocks.
//
//direct:nosplit
func InUsualBlocks(words bitarray.Words, sizes []byte, hash uint64) (present, answered bool) {
	tables := usual[(len(sizes)/8-1)&15].Load()
	if tables == nil || !tables.HasSizes(sizes) {
		return false, false
	}
	return tables.Has(words, 0, uint64(len(words))/8, hash), true
}

func (a *Array) nth(i uint64) blocked.Array { return a.blocked.Nth(a.Words, i, a.arrayBlocks) }

// OneBlock returns the array, if it gives a key one block of bits.
func (a *Array) OneBlock() (array blocked.Array, is bool) {
	if is = a.kind == shape.Plain && a.BlocksPerKey == 1; is {
		array = a.nth(0)
	}
	return array, is
}

// hasInBlocks reads all the key's blocks, so that their cache misses overlap.
//
//direct:nosplit
func (a *Array) hasInBlocks(hash uint64) bool {
	present := true
	for i := range a.BlocksPerKey {
		present, hash = a.blocked.Has(a.Words, i, a.arrayBlocks, hash) && present, mix(hash)
	}
	return present
}

//direct:nosplit
func (a *Array) writeInBlocks(op Op, hash uint64) bool {
	present := true
	for i := range a.BlocksPerKey {
		switch p := a.nth(i); {
		case a.atomic:
			present = op == TestAndAdd && p.Contains(hash) && present
			p.AddAtomic(hash)
		case op == Add:
			p.Add(hash)
			present = false
		default:
			present = p.TestAndAdd(hash) && present
		}
		hash = mix(hash)
	}
	return present
}

//direct:nosplit
func (a *Array) positionsInBlocks(dst []uint64, at, hash uint64) {
	for i := range a.BlocksPerKey {
		a.blocked.Bits(dst, at+i*uint64(len(a.Sizes)), hash, a.arrayBlocks, i*a.arrayBlocks*shape.BlockBits)
		hash = mix(hash)
	}
}

func (a *Array) runInNth(i uint64, op Op, r *Run) {
	switch p, next := a.nth(i), (*blocked.Hashes)(r.Next); {
	case op == Contains:
		p.ContainsMany(r.Hashes, next, r.Out)
	case op == TestAndAdd:
		p.TestAndAddMany(r.Hashes, next, r.Out)
	case a.atomic:
		p.AddManyAtomic(r.Hashes, next)
	default:
		p.AddMany(r.Hashes, next)
	}
}

func (blockedLayout) bitsRun(a *Array, op Op, r *Run) {
	if a.runInNth(0, op, r); a.BlocksPerKey == 1 {
		return
	}
	if op == Contains && CountAbsent(r.Out) > len(r.Out)*7/8 { // as for new keys, whose other blocks need not be read
		for i, survives := range r.Out {
			if survives {
				r.Out[i] = a.hasInBlocks(r.Hashes[i])
			}
		}
		return
	}
	var hashes, next blocked.Hashes
	var out [blocked.Run]bool
	own := Run{Hashes: r.Hashes, Next: r.Next, Out: out[:len(r.Hashes)]}
	for i := uint64(1); i < a.BlocksPerKey; i++ {
		mixAll(next[:], own.Next[:len(r.Hashes)])
		own.Hashes, own.Next = mixAll(hashes[:], own.Hashes), next[:]
		if a.runInNth(i, op, borrow.Pointer(&own)); op.Answers() {
			KeepBoth(r.Out, own.Out)
		}
	}
}

func (blockedLayout) prefetchBits(a *Array, op Op, first *Run) {
	p := a.nth(0)
	if p.Prefetch(first.Hashes); a.BlocksPerKey == 1 || op == Contains {
		return
	}
	var room blocked.Hashes
	for i, hashes := uint64(1), first.Hashes; i < a.BlocksPerKey; i++ {
		p, hashes = a.nth(i), mixAll(room[:], hashes)
		p.Prefetch(hashes)
	}
}

func (blockedLayout) positions(a *Array, dst []uint64, r *Run) {
	k := uint64(a.PositionsPerKey())
	_ = dst[uint64(len(r.Hashes))*k-1]
	for i, hash := range r.Hashes {
		if a.BlocksPerKey == 1 {
			a.blocked.Bits(dst, uint64(i)*k, hash, a.arrayBlocks, 0)
		} else {
			a.positionsInBlocks(dst, uint64(i)*k, hash)
		}
	}
}

func (blockedLayout) allCellsIn(a *Array, r *Run, set cells.Set) {
	a.blocked.AllCellsInMany(a.cells()[:len(a.Words)/int(a.BlocksPerKey)], r.Hashes, set, r.Out)
	for i := 0; a.BlocksPerKey > 1 && i < len(r.Hashes); i++ { // the first array rules out most absent keys
		r.Out[i] = r.Out[i] && a.allIn(nil, r.Hashes[i], set)
	}
}

// rate is, for each array, the mean over its blocks of the product of their partitions' fill.
func (blockedLayout) rate(marks Marks) float64 {
	rate, a := 1.0, marks.Array
	for i := range a.BlocksPerKey {
		var sum float64
		marks.each(i*a.arrayBlocks, (i+1)*a.arrayBlocks, func(piece bitarray.Words, _ uint64) { sum += a.blocked.SumOfProducts(piece) })
		for _, size := range a.Sizes {
			sum /= float64(size)
		}
		rate *= min(1, sum/float64(a.arrayBlocks))
	}
	return rate
}
