package engine

import "runtime"

// Union adds the keys of other to f, and adds their lens.
func (f *Filter) Union(other *Filter) error {
	if err := f.compatible(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.writer.or(f.words, other.words)
	f.tally.update(func(ours uint64) uint64 { return ours + theirs })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

// Intersect keeps the bits of f that other also has, and the smaller len.
func (f *Filter) Intersect(other *Filter) error {
	if err := f.compatible(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.writer.and(f.words, other.words)
	f.tally.update(func(ours uint64) uint64 { return min(ours, theirs) })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

func (f *Filter) compatible(other *Filter) error {
	if differences := f.Shape().parameters().differences(other.Shape().parameters()); differences != "" {
		return failure(ErrMismatch, "%s", differences)
	}
	return nil
}

// Equal reports whether the filters have the same parameters and bits.
func (f *Filter) Equal(other *Filter) bool {
	defer runtime.KeepAlive(f)
	defer runtime.KeepAlive(other)
	return f.compatible(other) == nil && (f == other || f.words.Equal(other.words))
}

// Clone returns an independent copy. It inherits f's Options, unless o sets them.
func (f *Filter) Clone(o Options) (Filter, error) {
	s := f.Shape()
	o.Concurrent = o.Concurrent || f.Options().Concurrent
	o.Threads = Some(o.Threads.Or(int(f.threads)))
	if err := o.checkExpectations(s); err != nil {
		return Filter{}, err
	}
	clone, err := newEmpty(s, &o)
	if err != nil {
		return Filter{}, err
	}
	clone.tally.set(f.Len())
	f.words.CopyTo(clone.words)
	runtime.KeepAlive(f)
	runtime.KeepAlive(clone.region)
	return clone, nil
}

// Clear removes every key.
func (f *Filter) Clear() {
	f.mustBeOpen()
	f.tally.set(0)
	f.writer.clear(f.words)
	runtime.KeepAlive(f)
}
