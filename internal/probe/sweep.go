package probe

import (
	"math/bits"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/cells"
	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/shape"
)

// due returns the words that have come due between two ticks: the first, and how many, round the
// end of the array. Their number is in proportion to the time that has passed, so steady traffic
// sweeps a little in each call.
//
//direct:nosplit
func (a *Array) due(swept, now uint64) (from, count int, worthIt bool) {
	const fewWords = 64 // not worth a write to the control word, within one slice
	from, count = a.sweepPosition(swept), len(a.Words)
	if now-swept < sweepTicks {
		if count = a.sweepPosition(now) - from; now%sweepTicks < swept%sweepTicks {
			count += len(a.Words)
		}
	}
	return from, count, now > swept && (count >= fewWords || SliceOf(now) != SliceOf(swept))
}

// IsDue reports whether a write at the tick now must sweep first.
//
//direct:nosplit
func (a *Array) IsDue(now uint64) (due bool) {
	if a.kind == shape.Expiring {
		_, _, due = a.due(a.sweptTick(), now)
	}
	return due
}

// catchUp sweeps what is due. Writers may race: each sweeps what it finds due, and none waits.
func (a *Array) catchUp(now uint64) {
	for {
		swept := a.sweptTick()
		from, count, worthIt := a.due(swept, now)
		if !worthIt {
			return
		}
		end := min(from+count, len(a.Words))
		a.sweep(a.Words[from:end], now)
		a.sweep(a.Words[:from+count-end], now)
		if atomic.CompareAndSwapUint64(a.Swept, swept, now) {
			return
		}
	}
}

// sweepPosition returns the index of the word that comes due at a tick.
func (a *Array) sweepPosition(tick uint64) int {
	position, _ := bits.Mul64(tick*(1<<64/sweepTicks), uint64(len(a.Words)))
	return int(position)
}

// sweep clears the cells of these words that are dead at the tick now.
func (a *Array) sweep(words []uint64, now uint64) {
	swept := a.sweptTick()
	live := liveStamps(swept, now).Matcher()
	if !a.atomic {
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
			if latest := a.sweptTick(); SliceOf(latest) != SliceOf(swept) { // read after the word, whose stamps it explains
				swept, live = latest, liveStamps(latest, now).Matcher()
			}
			cleared = word ^ live.Keep(word)
			return word ^ cleared
		})
		if cleared != 0 && SliceOf(a.sweptTick()) > SliceOf(swept)+slicesAhead {
			a.giveBack(&words[i], cleared)
		}
	}
}

// giveBack restores those of the cells that a sweep has just cleared whose stamps are live
// now. The sweeper was held up just before its swap, perhaps for so long that the word was
// swept, stamped anew, and looked the same. At worst this makes a false positive likelier.
func (a *Array) giveBack(word *uint64, cleared uint64) {
	inUse := cells.NonZero.Matcher()
	cells.Update(word, func(now uint64) uint64 {
		live := liveStamps(a.sweptTick(), 0).Matcher()
		return now | live.Keep(cleared)&^(inUse.Marks(now)*cells.Max)
	})
}
