package engine

import (
	"runtime"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
)

// cellProbe is what counting and expiring filters share. Each position that the
// plain filter has is a 4-bit cell here, and a key is present when all its cells
// hold values from some set.
type cellProbe struct {
	plainContents
	cells   cells.Array
	shape   Shape
	lanes   int // the most of a hash that the layout uses
	reader  cellReader
	locks   keyLocks         // for many writers; one has none
	present func() cells.Set // the values that stand for a key now
}

func newCellProbe(f *Filter, c control) cellProbe {
	p := cellProbe{cells: cells.Array(f.words), shape: f.shape, lanes: layouts[f.shape.layout].lanes(), locks: c.locks}
	p.present = func() cells.Set { return cells.NonZero }
	if reader, has := f.shape.tables.(cellReader); has {
		p.reader = reader
	} else {
		p.reader = readerByBits{new(p)}
	}
	return p
}

// readerByBits is the cellReader for any layout.
type readerByBits struct{ *cellProbe }

func (p readerByBits) allIn(a cells.Array, hash []uint64, set cells.Set) bool {
	return a.AllIn(p.cellsOf(new(keyCells), hash), set)
}

func (p readerByBits) allInRun(a cells.Array, r *run, set cells.Set) {
	p.eachKey(r, func(i int, own []uint64) { r.out[i] = a.AllIn(own, set) })
}

// keyCells is room for the cells of one key.
type keyCells = [MaxK]uint64

func (p *cellProbe) cellsOf(room *keyCells, hash []uint64) []uint64 {
	own := borrow(room)[:len(p.shape.sizes)]
	p.shape.tables.bits(own, hash[:min(len(hash), p.lanes)], p.shape.blocks, 1)
	return own
}

// runCells is room for the cells of a run.
const runCells = 1024

func (p *cellProbe) runLimits() (hashes, lanes int) {
	return min(128, runCells/len(p.shape.sizes)&^15), p.lanes
}

// beginRuns has nothing to do: this probe prefetches within each run.
func (p *cellProbe) beginRuns(*run) {}

// eachKey calls visit with the cells of each key of a run, in order. It fetches
// them a few keys ahead.
func (p *cellProbe) eachKey(r *run, visit func(i int, own []uint64)) {
	const step, ahead = 4, 8 // in keys
	var room [runCells]uint64
	n, k := len(r.hashes)/r.lanes, len(p.shape.sizes)
	all := borrowSlice(room[:n*k])
	p.shape.tables.bits(all, r.hashes, p.shape.blocks, n)
	p.cells.Prefetch(all[:min(ahead, n)*k])
	for i := range n {
		if i%step == 0 && i+ahead < n {
			p.cells.Prefetch(all[(i+ahead)*k : min(i+ahead+step, n)*k])
		}
		visit(i, all[i*k:][:k])
	}
}

func (p *cellProbe) locate(hash []uint64) (block uint64, positions []uint64) {
	positions = append(positions, p.cellsOf(new(keyCells), hash)...)
	block = positions[0] / p.shape.blockSpan()
	start := block * p.shape.blockSpan()
	for i, size := range p.shape.sizes {
		positions[i] -= start
		start += size
	}
	return block, positions
}

func (p *cellProbe) currentRate() (rate float64) {
	m := p.present().Matcher()
	for block := uint64(0); block < p.shape.positions(); block += p.shape.blockSpan() {
		product, start := 1.0, block
		for _, size := range p.shape.sizes {
			product *= float64(p.cells.Count(start, start+size, &m)) / float64(size)
			start += size
		}
		rate += product
	}
	return rate / float64(max(1, p.shape.blocks))
}

func (p *cellProbe) hasStrayBits(stretch bitarray.Words) bool {
	used, span := cells.Bits*p.shape.sum, cells.Bits*p.shape.blockSpan()
	for block := uint64(0); used < span && block < 64*uint64(len(stretch)); block += span {
		if stretch.Count(block+used, block+span) != 0 {
			return true
		}
	}
	return false
}

func (p *cellProbe) fill(*Filter) (set, all uint64) {
	return p.cells.Count(0, p.shape.positions(), new(p.present().Matcher())), p.shape.usablePositions()
}

// flattener is the contents of a filter that has a plain twin.
type flattener interface {
	// flatten sets the bits of an empty plain filter of the same shape.
	flatten(into bitarray.Words)
	// flatLen returns the len that it should have.
	flatLen(f *Filter) uint64
}

func (p *cellProbe) flatten(into bitarray.Words) { p.cells.Flatten(into, new(p.present().Matcher())) }

func (p *cellProbe) flatLen(f *Filter) uint64 { return f.Len() }

// Flatten returns the plain filter that has the keys that f has now.
func (f *Filter) Flatten(o Options) (Filter, error) {
	if f.mustBeOpen(); f.traits.Kind == Plain {
		return f.Clone(o)
	}
	from, can := f.contents.(flattener)
	if !can {
		return Filter{}, f.lacks("be flattened", "its stages differ in size, so add the keys to a plain filter")
	}
	d := Description{Shape: f.shape, Traits: Traits{Kind: Plain, Capacity: f.traits.Capacity, Rate: f.traits.Rate}, Metadata: f.Metadata()}
	flat, err := f.emptyCopy(&d, &o)
	if err != nil {
		return Filter{}, err
	}
	flat.tally.set(from.flatLen(f))
	from.flatten(flat.words)
	runtime.KeepAlive(f)
	return flat, nil
}
