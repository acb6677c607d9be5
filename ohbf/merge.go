package ohbf

import "runtime"

// Union adds the keys of other to f, and adds their lens. The two must agree in
// layout, hash, seed, sizes and blocks; otherwise the error names the
// difference and neither changes.
//
// Beside concurrent adds, f loses none of its own keys and gains at least those
// that other had when the call began.
func (f *Filter) Union(other *Filter) error {
	if err := f.compatible(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.words.Or(other.words, f.locks != nil)
	f.tally.update(func(ours uint64) uint64 { return ours + theirs })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

// Intersect keeps the bits of f that other also has, and the smaller len. Keys
// of both stay present; the false-positive rate is above that of a filter built
// from those keys alone. The two must agree as for [Filter.Union].
//
// Beside concurrent adds, f keeps every key that both had when the call began.
func (f *Filter) Intersect(other *Filter) error {
	if err := f.compatible(other); err != nil {
		return err
	}
	theirs := other.Len()
	f.words.And(other.words, f.locks != nil)
	f.tally.update(func(ours uint64) uint64 { return min(ours, theirs) })
	runtime.KeepAlive(f)
	runtime.KeepAlive(other)
	return nil
}

func (f *Filter) compatible(other *Filter) error {
	if differences := f.open().differences(*other.open()); differences != "" {
		return failure(ErrMismatch, "%s", differences)
	}
	return nil
}

// Equal reports whether the filters have the same parameters and bits, whatever
// their lens. Beside concurrent adds it compares each word at a different time.
func (f *Filter) Equal(other *Filter) bool {
	defer runtime.KeepAlive(f)
	defer runtime.KeepAlive(other)
	return f.compatible(other) == nil && (f == other || f.words.Equal(other.words))
}

// Clone returns an independent copy, which is concurrent if f is or if the
// options say so. Beside concurrent adds, it has at least the keys that f had
// when the call began.
func (f *Filter) Clone(options ...Option) (*Filter, error) {
	o := settle(options)
	o.concurrent = o.concurrent || f.IsConcurrent()
	if err := o.admit(f.shape); err != nil {
		return nil, err
	}
	clone, err := o.allocate(f.shape)
	if err != nil {
		return nil, err
	}
	clone.tally.set(f.Len())
	f.words.CopyTo(clone.words)
	runtime.KeepAlive(f)
	return clone, nil
}

// Clear removes every key. A key added during the call may or may not remain.
func (f *Filter) Clear() {
	f.open()
	f.tally.set(0)
	f.words.Clear(f.locks != nil)
	runtime.KeepAlive(f)
}
