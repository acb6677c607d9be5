package engine

import (
	"math"
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// expiringProbe stamps a key's cells with the time. timeline.go explains the stamps.
type expiringProbe struct {
	cellProbe
	timeline
}

// expiringDemand makes room for the keys of nine slices, where a ttl has eight.
func expiringDemand(capacity uint64, rate float64) (uint64, float64) {
	return capacity + min(capacity/slicesInTTL+min(capacity%slicesInTTL, 1), math.MaxUint64-capacity), rate
}

func newExpiringProbe(f *Filter, c control) *expiringProbe {
	p := &expiringProbe{newCellProbe(f, c), timeline{ttl: f.traits.TTL, swept: &c.state[0]}}
	if f.traits.ManualClock {
		p.clock = &c.state[1]
	}
	p.present = func() cells.Set { return p.live(p.now()) }
	return p
}

func (p *expiringProbe) has(own []uint64, now uint64) bool {
	return p.finds(now, func(live cells.Set) bool { return p.cells.AllIn(own, live) })
}

// finds looks a key up at the tick now, given a way to test its cells.
func (p *expiringProbe) finds(now uint64, allIn func(live cells.Set) bool) bool {
	for {
		swept := p.sweptTick()
		if allIn(liveStamps(swept, now)) {
			return true
		}
		if p.stillIn(swept) {
			return false
		}
	}
}

// stillIn reports whether the stamps just read meant what swept says. If a writer has
// moved on to another slice meanwhile, a renewed cell may have looked dead.
func (p *expiringProbe) stillIn(swept uint64) bool {
	relaxed.Fence()
	return sliceOf(p.sweptTick()) == sliceOf(swept)
}

// renew stamps a key's cells. The caller has brought the sweep up to its time.
func (p *expiringProbe) renew(own []uint64) {
	if p.locks.needed() {
		p.cells.FillAtomic(own, p.stamp)
	} else {
		p.cells.Fill(own, p.stamp())
	}
}

// addIfAbsent does not renew a key that it finds.
func (p *expiringProbe) addIfAbsent(hash uint64, own []uint64, now uint64) (present bool) {
	if present = p.has(own, now); !present && p.locks.needed() {
		defer p.locks.acquire(hash).Release()
		present = p.has(own, now)
	}
	if !present {
		p.renew(own)
	}
	return present
}

// moment reads the clock. For a write, it also brings the sweep up to that time.
func (p *expiringProbe) moment(op Operation) (now uint64) {
	if now = p.now(); op != Contains {
		p.catchUp(now)
	}
	return now
}

func (p *expiringProbe) add(hash []uint64) {
	p.moment(Add)
	p.renew(p.cellsOf(new(keyCells), hash))
}

func (p *expiringProbe) contains(hash []uint64) bool {
	return p.finds(p.now(), func(live cells.Set) bool { return p.reader.allIn(p.cells, hash, live) })
}

func (p *expiringProbe) testAndAdd(hash []uint64) bool {
	return p.addIfAbsent(hash[0], p.cellsOf(new(keyCells), hash), p.moment(TestAndAdd))
}

func (p *expiringProbe) addRun(r *run) { p.eachKey(r, func(_ int, own []uint64) { p.renew(own) }) }

func (p *expiringProbe) containsRun(r *run) {
	for settled := false; !settled; {
		swept := p.sweptTick()
		p.reader.allInRun(p.cells, r, liveStamps(swept, r.now))
		settled = p.stillIn(swept)
	}
}

func (p *expiringProbe) testAndAddRun(r *run) {
	p.eachKey(r, func(i int, own []uint64) { r.out[i] = p.addIfAbsent(r.hashes[i], own, r.now) })
}

func (p *expiringProbe) divide(op Operation, workers int) division { return hashOnly(p, op, workers) }

// catchUp sweeps the words that have come due since the last write. Their number is
// in proportion to the time that has passed, so steady traffic sweeps a little in
// each call. Writers may race: each sweeps what it finds due, and none waits.
func (p *expiringProbe) catchUp(now uint64) {
	const fewWords = 64 // not worth a write to the control word, within one slice
	for {
		swept := p.sweptTick()
		if now <= swept {
			return
		}
		from, due := p.sweepPosition(swept), len(p.cells)
		if now-swept < sweepTicks {
			due = p.sweepPosition(now) - from
			if now%sweepTicks < swept%sweepTicks {
				due += len(p.cells)
			}
		}
		if due < fewWords && sliceOf(now) == sliceOf(swept) {
			return
		}
		end := min(from+due, len(p.cells))
		p.sweep(p.cells[from:end], now)
		p.sweep(p.cells[:from+due-end], now)
		if atomic.CompareAndSwapUint64(p.swept, swept, now) {
			return
		}
	}
}

// sweepPosition returns the index of the word that comes due at a tick.
func (p *expiringProbe) sweepPosition(tick uint64) int {
	high, low := bits.Mul64(tick%sweepTicks, uint64(len(p.cells)))
	position, _ := bits.Div64(high, low, sweepTicks)
	return int(position)
}

// sweep clears the cells of these words that are dead at the tick now.
func (p *expiringProbe) sweep(words []uint64, now uint64) {
	swept := p.sweptTick()
	live := liveStamps(swept, now).Matcher()
	if !p.locks.needed() {
		for i, word := range words {
			if word != 0 { // a write would make an untouched page resident
				relaxed.Store(&words[i], live.Keep(word))
			}
		}
		return
	}
	for i := range words {
		var cleared uint64
		cells.Update(&words[i], func(word uint64) uint64 {
			if latest := p.sweptTick(); sliceOf(latest) != sliceOf(swept) { // read after the word, whose stamps it explains
				swept, live = latest, liveStamps(latest, now).Matcher()
			}
			cleared = word ^ live.Keep(word)
			return word ^ cleared
		})
		if cleared != 0 && sliceOf(p.sweptTick()) > sliceOf(swept)+slicesAhead {
			p.giveBack(&words[i], cleared)
		}
	}
}

// giveBack restores those of the cells that a sweep has just cleared whose stamps are live
// now. The sweeper was held up just before its swap, perhaps for so long that the word was
// swept, stamped anew, and looked the same. At worst this makes a false positive likelier.
func (p *expiringProbe) giveBack(word *uint64, cleared uint64) {
	inUse := cells.NonZero.Matcher()
	cells.Update(word, func(now uint64) uint64 {
		live := p.live(0).Matcher()
		return now | live.Keep(cleared)&^(inUse.Marks(now)*cells.Max)
	})
}

func (p *expiringProbe) describe(d *Description) {
	if d.swept = p.sweptTick(); p.clock != nil { // in this order, the clock is never behind
		d.Clock = atomic.LoadUint64(p.clock)
	}
}

func (p *expiringProbe) restore(d *Description) {
	if *p.swept = d.swept; p.clock != nil {
		*p.clock = d.Clock
	}
}

// read allows for writers that have moved so far on since d that their stamps would
// read as dead beside it. It then gives each live cell the stamp of d's own slice.
func (p *expiringProbe) read(f *Filter, d *Description, dst bitarray.Words, start int) {
	for {
		swept := p.sweptTick()
		if f.words[start:].CopyTo(dst); !p.stillIn(swept) {
			continue
		}
		if sliceOf(swept) > sliceOf(d.swept)+slicesAhead {
			live := liveStamps(swept, swept).Matcher()
			for i, word := range dst {
				dst[i] = live.Marks(word) * stampOf(d.swept)
			}
		}
		return
	}
}

// flatten goes a piece at a time, each of which it reads within one slice.
func (p *expiringProbe) flatten(into bitarray.Words) {
	const piece = 1024
	now := p.now()
	for start := 0; start < len(into); {
		swept, end := p.sweptTick(), min(start+piece, len(into))
		p.cells[min(cells.Bits*start, len(p.cells)):].Flatten(into[start:end], new(liveStamps(swept, now).Matcher()))
		if p.stillIn(swept) {
			start = end
		}
	}
}

// flatLen is an estimate, since the len counts the keys that have expired too.
func (p *expiringProbe) flatLen(f *Filter) uint64 {
	if length, live := f.Len(), math.Round(f.ApproxCount()); live < float64(length) {
		return uint64(live)
	}
	return f.Len()
}

// equal leaves out dead cells, which one filter may have swept before the other.
func (p *expiringProbe) equal(_, other *Filter) bool {
	q, now := other.contents.(*expiringProbe), p.now()
	if p.clock != nil && sliceOf(q.now()) != sliceOf(now) {
		return false
	}
	return p.cells.Equal(new(p.live(now).Matcher()), q.cells, new(q.live(now).Matcher()))
}

// Advance moves a manual clock to a time in nanoseconds since 1970. An earlier time
// changes nothing.
func (f *Filter) Advance(nanoseconds uint64) error {
	f.mustBeOpen()
	p, expires := f.probe.(*expiringProbe)
	switch {
	case !expires:
		return f.lacks("advance a clock", "make an expiring filter with a manual clock")
	case p.clock == nil:
		return f.lacks("advance the system's clock", "make it with a manual clock")
	case nanoseconds > math.MaxInt64:
		return invalid("the time is %d nanoseconds since 1970; the limit is 2^63-1, in the year 2262", nanoseconds)
	}
	if err := f.checkWritable(); err != nil {
		return err
	}
	cells.Update(p.clock, func(old uint64) uint64 { return max(old, nanoseconds) })
	runtime.KeepAlive(f)
	return nil
}
