package probe

import (
	"math/bits"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// catchUp sweeps the words that have come due since the last write. Their number is
// in proportion to the time that has passed, so steady traffic sweeps a little in
// each call. Writers may race: each sweeps what it finds due, and none waits.
func (p *stamps) catchUp(now uint64) {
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
		if due < fewWords && SliceOf(now) == SliceOf(swept) {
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
func (p *stamps) sweepPosition(tick uint64) int {
	high, low := bits.Mul64(tick%sweepTicks, uint64(len(p.cells)))
	position, _ := bits.Div64(high, low, sweepTicks)
	return int(position)
}

// sweep clears the cells of these words that are dead at the tick now.
func (p *stamps) sweep(words []uint64, now uint64) {
	swept := p.sweptTick()
	live := liveStamps(swept, now).Matcher()
	if !p.atomic {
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
			if latest := p.sweptTick(); SliceOf(latest) != SliceOf(swept) { // read after the word, whose stamps it explains
				swept, live = latest, liveStamps(latest, now).Matcher()
			}
			cleared = word ^ live.Keep(word)
			return word ^ cleared
		})
		if cleared != 0 && SliceOf(p.sweptTick()) > SliceOf(swept)+slicesAhead {
			p.giveBack(&words[i], cleared)
		}
	}
}

// giveBack restores those of the cells that a sweep has just cleared whose stamps are live
// now. The sweeper was held up just before its swap, perhaps for so long that the word was
// swept, stamped anew, and looked the same. At worst this makes a false positive likelier.
func (p *stamps) giveBack(word *uint64, cleared uint64) {
	inUse := cells.NonZero.Matcher()
	cells.Update(word, func(now uint64) uint64 {
		live := liveStamps(p.sweptTick(), 0).Matcher()
		return now | live.Keep(cleared)&^(inUse.Marks(now)*cells.Max)
	})
}
