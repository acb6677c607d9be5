package engine

import (
	"cmp"
	"runtime"
)

// Union adds the keys of other to f, and adds their lens.
func (f *Filter) Union(other *Filter) error {
	if err := f.canMerge(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.access.writer().or(f.words, other.words)
	f.tally.update(func(ours uint64) uint64 { return ours + theirs })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

// Intersect keeps the bits of f that other also has, and the smaller len.
func (f *Filter) Intersect(other *Filter) error {
	if err := f.canMerge(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.access.writer().and(f.words, other.words)
	f.tally.update(func(ours uint64) uint64 { return min(ours, theirs) })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

// IsSubset reports whether other has every bit of f.
func (f *Filter) IsSubset(other *Filter) (bool, error) {
	if err := f.linesUpWith(other, "be tested as a subset or a superset"); err != nil {
		return false, err
	}
	defer runtime.KeepAlive(f)
	defer runtime.KeepAlive(other)
	return f == other || f.words.Within(other.words), nil
}

func (f *Filter) canMerge(other *Filter) error {
	if err := f.linesUpWith(other, "be merged"); err != nil {
		return err
	}
	return f.checkWritable()
}

// linesUpWith returns why the filters' bits do not mean the same, as they must to do
// what is named, or nil.
func (f *Filter) linesUpWith(other *Filter, toDo string) error {
	for _, each := range []*Filter{f, other} {
		if each.mustBeOpen(); each.traits.Kind == Growing {
			return each.lacks(toDo, "add the keys to one filter")
		} else if each.traits.Kind != Plain {
			return each.lacks(toDo, "flatten it first")
		}
	}
	if differences := f.shape.parameters().differences(other.shape.parameters()); len(differences) > 0 {
		return failure(ErrMismatch, "%v", differences)
	}
	return nil
}

// Equal reports whether the filters have the same parameters and bits.
func (f *Filter) Equal(other *Filter) bool {
	defer runtime.KeepAlive(f)
	defer runtime.KeepAlive(other)
	ours, theirs := f.Describe(), other.Describe()
	return ours.differences(&theirs) == "" && (f == other || f.contents.equal(f, other))
}

// Clone returns an independent copy, in memory of its own.
func (f *Filter) Clone(o Options) (Filter, error) {
	length, d := f.Len(), f.Describe()
	d.Shared = false
	clone, err := f.emptyCopy(&d, &o)
	if err != nil {
		return Filter{}, err
	}
	if err = f.copyTo(&clone, &d, length); err != nil {
		clone.Close()
	}
	return clone, err
}

// emptyCopy makes the filter that d describes. It inherits from f what o does not set.
func (f *Filter) emptyCopy(d *Description, o *Options) (Filter, error) {
	o.inherit(f)
	d.Metadata, o.Metadata, o.anyHash = o.Metadata.Or(d.Metadata), Optional[string]{}, true
	if err := cmp.Or(o.accept(d), checkMetadata(len(d.Metadata)), f.Trouble(Contains)); err != nil {
		return Filter{}, err
	}
	return newEmpty(d, o)
}

// copyTo fills an empty filter, which no one else is using, with the state of f that
// d describes.
func (f *Filter) copyTo(to *Filter, d *Description, length uint64) error {
	defer runtime.KeepAlive(f)
	defer runtime.KeepAlive(to)
	to.tally.set(length)
	to.contents.restore(borrow(d))
	for start := 0; start < len(to.words); start += pieceSize / 8 {
		f.contents.read(f, borrow(d), to.words[start:min(start+pieceSize/8, len(to.words))], start)
	}
	for i, stage := range f.describedStages(d) {
		if err := to.contents.(*chain).use(i, stage.shape); err != nil {
			return err
		}
		_ = stage.copyTo(to.stages()[i], stageDescription(stage.shape), stage.Len()) // a stage has no stages to fail on
	}
	return nil
}

// describedStages returns the stages that d counts, even if f has since grown or been cleared.
func (f *Filter) describedStages(d *Description) []*Filter {
	if c, grows := f.contents.(*chain); grows {
		return (*c.attached.Load())[:d.Stages]
	}
	return nil
}

// Clear removes every key.
func (f *Filter) Clear() {
	f.mustBeOpen()
	f.mustBeWritable()
	f.tally.set(0)
	f.contents.clear(f)
	runtime.KeepAlive(f)
}
