package filter

import (
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stage"
)

// A key is present if any stage has it. If this process cannot reach a stage, any key may be.

func (f *Filter) contains(hash []uint64) (bool, error) {
	var room probe.Cells
	stages, err := f.stages()
	return err != nil || f.holder(stages, hash, f.now(), &room) != nil, err
}

// holder returns a stage that has the key, or nil. Where keys can be removed it is the oldest:
// only the newest stage ever gains a position, so that is the stage that the key was added to.
//
//direct:nosplit
func (f *Filter) holder(stages []*stage.Stage, hash []uint64, now uint64, room *probe.Cells) *stage.Stage {
	if f.traits.Kind.Counts() {
		for _, s := range stages {
			if s.Has(hash, now, room) {
				return s
			}
		}
		return nil
	}
	for i := len(stages) - 1; i >= 0; i-- { // the newest has the most keys
		if stages[i].Has(hash, now, room) {
			return stages[i]
		}
	}
	return nil
}

func (f *Filter) containsRun(r *probe.Run) error {
	stages, err := f.stages()
	search(stages, r, nil)
	for i := 0; err != nil && i < len(r.Out); i++ {
		r.Out[i] = true
	}
	return err
}

// search answers for a run. If found is not nil, it is told of each key's oldest holder.
func search(stages []*stage.Stage, r *probe.Run, found func(s *stage.Stage, key int)) {
	if len(stages) == 1 && found == nil {
		stages[0].DoRun(probe.Contains, r)
		return
	}
	var inStage [probe.MaxRun]bool
	own := *r
	own.Out = inStage[:len(r.Out)]
	clear(r.Out)
	for _, s := range stages {
		s.DoRun(probe.Contains, borrow.Pointer(&own))
		for i := 0; found != nil && i < len(own.Out); i++ {
			if own.Out[i] && !r.Out[i] {
				found(s, i)
			}
		}
		probe.KeepEither(r.Out, own.Out)
	}
}
