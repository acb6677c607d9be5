package filter

import (
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// This file keeps the list of stages: it reaches those that other processes add, and puts stages
// into use and out of it.

// stageList only ever gains stages, so a direct call can read it where the garbage collector
// cannot see.
type stageList struct {
	count  atomic.Uint32
	stages [shape.MaxStages]*stage.Stage
}

// all returns the stages that this process has, in use or not.
//
//direct:nosplit
func (f *Filter) all() []*stage.Stage {
	if list := f.attached.Load(); list != nil {
		return list.stages[:min(list.count.Load(), shape.MaxStages)]
	}
	return f.onlyFirst[:]
}

// attach adds a stage to those.
func (f *Filter) attach(place stage.Place) {
	i, list := len(f.all()), f.attached.Load()
	if list == nil {
		list = &stageList{stages: [shape.MaxStages]*stage.Stage{&f.first}}
	}
	list.stages[i] = new(f.stageAt(i, place))
	list.count.Store(uint32(i) + 1)
	f.attached.Store(list)
}

// reached returns the stages in use, or none if this process lacks one, or the filter is closed.
//
//direct:nosplit
func (f *Filter) reached() []*stage.Stage {
	if count, all := atomic.LoadUint64(f.inUse), f.all(); count <= uint64(len(all)) && uint(count) <= uint(len(all)) {
		return all[:uint(count)]
	}
	return nil
}

// stages returns the stages in use. With an error, it returns those that it could reach.
func (f *Filter) stages() ([]*stage.Stage, error) {
	if stages := f.reached(); len(stages) > 0 {
		return stages, nil
	}
	count := atomic.LoadUint64(f.inUse)
	if err := f.reach(count); err != nil {
		err = errs.New(errs.ErrCannotGrow, "this process cannot reach the newest stage, so every key reads as present: %w", err)
		f.more().unreached.CompareAndSwap(nil, &err)
		return f.all(), err
	}
	return f.all()[:count], nil
}

// reach attaches stages until this process has so many.
func (f *Filter) reach(count uint64) error {
	f.more().attaching.Lock()
	defer f.more().attaching.Unlock()
	if f.MustBeOpen(); count < 1 || count > shape.MaxStages {
		return errs.Corrupt("it has %d stages, and a filter has from 1 to %d", count, shape.MaxStages)
	}
	for uint64(len(f.all())) < count {
		place, err := f.store.Attach(f.all())
		if err != nil {
			return err
		}
		f.attach(place)
	}
	return nil
}

// FindStages reaches all the stages of a shared file that has just been opened. A stage that is
// out of use holds no key. If one does, damage or a power cut has lowered the count, so this puts
// the stage back into use.
func (f *Filter) FindStages() error {
	if f.writers.Access != stage.ReadOnly {
		atomic.CompareAndSwapUint64(f.inUse, 0, 1)
	}
	for doubted := uint64(0); ; {
		count := atomic.LoadUint64(f.inUse)
		if err := f.reach(count); err != nil {
			return err
		}
		if !f.countInFile || f.reach(count+1) != nil || atomic.LoadUint64(f.all()[count].Held) == 0 {
			return nil
		}
		switch {
		case doubted != count: // another process may have grown the file meanwhile, so look again
			doubted = count
		case f.writers.Access == stage.ReadOnly:
			return errs.Corrupt("its count of stages is too low; attaching to it with permission to write repairs that")
		default:
			f.stopFreeAdds()
			atomic.CompareAndSwapUint64(f.inUse, count, count+1)
		}
	}
}

func (f *Filter) stopFreeAdds() {
	atomic.StoreUint64(&f.first.Control.Extra, stage.Watching)
	f.tally.Grant(0)
}

// prepare returns stage i, which it first makes with this shape if need be.
func (f *Filter) prepare(i int, s shape.Shape) (*stage.Stage, error) {
	if all := f.all(); i < len(all) {
		return all[i], nil
	}
	f.more().attaching.Lock()
	defer f.more().attaching.Unlock()
	if f.MustBeOpen(); i == len(f.all()) {
		place, err := f.create(s)
		if err != nil {
			return nil, err
		}
		f.attach(place)
	}
	return f.all()[i], nil
}

func (f *Filter) create(s shape.Shape) (stage.Place, error) {
	if f.store != nil {
		return f.store.Create(f.all(), s)
	}
	if f.host == nil { // and without the collection that a new filter may start, since writers are waiting
		return stage.Allocate(s, f.traits.Kind, 1, nil)
	}
	return f.host.Allocate(s, f.traits.Kind, 1)
}

// use puts stage i into use, during a turn.
func (f *Filter) use(i int) {
	f.stopFreeAdds()
	atomic.CompareAndSwapUint64(f.inUse, uint64(i), uint64(i)+1)
	if i == 1 && f.writers.Access == stage.Together { // see WriteQuickly
		f.writers.Drain()
	}
}

// retire empties stage i, the newest, and takes it out of use, during a turn. It stays attached,
// since readers may be in it, and growth uses it again.
func (f *Filter) retire(i int, s *stage.Stage) {
	f.writers.Clear(s.Words)
	s.Region.GiveBack(s.Words.Bytes())
	s.Restore(shape.Stage{})
	atomic.CompareAndSwapUint64(f.inUse, uint64(i)+1, uint64(i))
}

// idleSlices is how long the newest stage of an expiring filter goes unwritten before it is
// retired: so long that a steady stream cannot need it.
const idleSlices = 3 * shape.SlicesInTTL

// isIdle reports whether a burst has left a later stage behind. A shared file keeps such stages,
// since it cannot shrink, and a writer that has been stopped may still be about to write to one.
//
//direct:nosplit
func (f *Filter) isIdle(s *stage.Stage, now uint64) bool {
	return s != &f.first && !f.traits.Shared && probe.SliceOf(now) > probe.SliceOf(atomic.LoadUint64(s.Swept))+idleSlices
}

// withoutIdle retires those.
func (f *Filter) withoutIdle(stages []*stage.Stage, now uint64) []*stage.Stage {
	for i := len(stages) - 1; f.isIdle(stages[i], now); i-- {
		f.retire(i, stages[i])
		stages = stages[:i]
	}
	return stages
}

// Sync waits until a shared filter's keys are on the disk.
func (f *Filter) Sync() error {
	if f.MustBeOpen(); !f.traits.Shared {
		return errs.New(errs.ErrWrongKind, "this filter is not shared, and has no file to sync; save it")
	}
	defer f.MustBeOpen()
	stages, err := f.stages()
	if err != nil {
		return err
	}
	return f.store.Sync(stages)
}
