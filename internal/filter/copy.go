package filter

import (
	"slices"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// PieceWords is how much of an array is moved at a time: little enough to stay in the cache.
const PieceWords = 32 << 10

// Clone returns an independent copy, in memory of its own.
func (f *Filter) Clone(o Options) (*Filter, error) { return f.copy(&o, false) }

// Flatten returns the plain filter that has the keys that f has now.
func (f *Filter) Flatten(o Options) (*Filter, error) {
	return f.copy(&o, f.Traits().Kind != shape.Plain)
}

func (f *Filter) copy(o *Options, flat bool) (*Filter, error) {
	d, stages, err := f.Snapshot()
	if err != nil {
		return nil, err
	}
	o.Inherit(f)
	if d.Shared, d.Metadata = false, o.Metadata.Or(d.Metadata); flat {
		d.Kind, d.TTL, d.ManualClock, d.State = shape.Plain, 0, false, shape.State{Len: d.Len}
	}
	if err := o.Accept(&d); err != nil {
		return nil, err
	}
	to, err := allocate(&d, o)
	if err != nil {
		return nil, err
	}
	if err := f.CopyTo(to, &d, stages); err != nil {
		to.Close()
		return nil, err
	}
	return to, nil
}

// CopyTo fills an empty filter, which no one else is using, from a snapshot of f. If that filter
// is plain and f is not, it gets a bit for each position that is set.
//
// The newest stage goes first. A key in its copy is then absent from the copies of the older
// ones, as removes need it to be, whatever writers do meanwhile.
func (f *Filter) CopyTo(to *Filter, d *shape.Description, stages []*stage.Stage) error {
	for i, s := range stages {
		if _, err := to.prepare(i, s.Shape); err != nil {
			return err
		}
	}
	flat, now, held := to.traits.Kind != f.traits.Kind, f.now(), uint64(0)
	for i, s := range slices.Backward(stages) {
		target := to.all()[i]
		for start := 0; start < len(target.Words); start += PieceWords {
			if piece := target.Words[start:min(start+PieceWords, len(target.Words))]; flat {
				s.ReadMarks(piece, start, now)
			} else {
				s.Copy(piece, start, d.Stages[i].Swept)
			}
		}
		if flat {
			keys := heldBy(target, 0, shape.MaxLen/shape.MaxStages)
			if d.Stages[i], held = (shape.Stage{Shape: s.Shape}), held+keys; len(stages) > 1 || d.Growth == shape.Strict {
				d.Stages[i].Held = keys
			}
		}
	}
	if d.AllowFor(f.AddsSince(d)); flat && f.traits.Kind.Expires() { // whose len counts the keys that have expired too
		d.Len = min(d.Len, held)
	}
	to.Restore(d)
	return nil
}

// Clear removes every key, goes back to one stage, and sets a manual clock back to 1970.
func (f *Filter) Clear() error {
	if err := f.checkWritable(); err != nil {
		return err
	}
	defer f.MustBeOpen()
	turn := f.writers.Begin()
	defer turn.End()
	stages, err := f.stages()
	if err != nil {
		return err
	}
	for i := len(stages) - 1; i > 0; i-- {
		f.retire(i, stages[i])
	}
	f.tally.Update(func(uint64) uint64 { return 0 })
	f.writers.Clear(f.first.Words)
	atomic.StoreUint64(f.first.Held, 0)
	if f.traits.ManualClock {
		atomic.StoreUint64(f.clock(), 0)
		atomic.StoreUint64(f.first.Swept, 0)
	}
	atomic.StoreUint64(&f.first.Control.Strain, 0)
	if rare := f.rare.Load(); rare != nil {
		rare.unreached.Store(nil)
		rare.badText.Store(nil)
	}
	f.startOver()
	return nil
}
