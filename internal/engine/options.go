package engine

// Options say how to make or load a filter. The zero value takes every default.
type Options struct {
	// These describe the bits. When loading or cloning, those that are set state
	// what the caller expects.
	Layout Optional[Layout]
	Hash   Optional[Hash]
	Seed   Optional[uint64]
	Blocks uint64 // 0 if not set

	Concurrent   bool
	SkipChecksum bool
	Threads      Optional[int] // the most cores that one batch may use

	// Host is nil in a Go program.
	Host *Host
}

// Optional is a value that may not have been set.
type Optional[T any] struct {
	value T
	isSet bool
}

// Some returns an Optional that is set.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Or returns the value if it is set.
func (o Optional[T]) Or(otherwise T) T {
	if o.isSet {
		return o.value
	}
	return otherwise
}

func (o *Options) threads() int { return o.Threads.Or(1) }

// check applies the limits on the options that do not describe the bits.
func (o *Options) check() error {
	if threads := o.threads(); threads < 1 || threads > MaxThreads {
		return invalid("threads is %d; it must be from 1 to %d", threads, MaxThreads)
	}
	return nil
}

// withDefaults returns the parameters of a new filter, all but its sizes.
func (o *Options) withDefaults() parameters {
	p := parameters{layout: o.Layout.Or(Partitioned), hash: o.Hash.value, seed: o.Seed.value, blocks: o.Blocks}
	if o.Blocks != 0 {
		p.layout = o.Layout.Or(Blocked)
	}
	if p.layout.known() {
		p.hash = o.Hash.Or(layouts[p.layout].defaultHash())
	}
	return p
}

// checkExpectations fails if an existing filter is not what the options ask for.
func (o *Options) checkExpectations(s Shape) error {
	asked := s.parameters()
	asked.layout, asked.hash, asked.seed = o.Layout.Or(asked.layout), o.Hash.Or(asked.hash), o.Seed.Or(asked.seed)
	if o.Blocks != 0 {
		asked.blocks = o.Blocks
	}
	if differences := s.parameters().differences(asked); differences != "" {
		return failure(ErrMismatch, "the filter is not what the options ask for: %s", differences)
	}
	return nil
}
