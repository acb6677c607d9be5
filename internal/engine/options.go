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

func (o Optional[T]) or(otherwise T) T {
	if o.isSet {
		return o.value
	}
	return otherwise
}

// withDefaults returns the parameters of a new filter, all but its sizes.
func (o *Options) withDefaults() parameters {
	p := parameters{layout: o.Layout.or(Partitioned), hash: o.Hash.value, seed: o.Seed.value, blocks: o.Blocks}
	if o.Blocks != 0 {
		p.layout = o.Layout.or(Blocked)
	}
	if p.layout.known() {
		p.hash = o.Hash.or(layouts[p.layout].defaultHash())
	}
	return p
}

// checkExpectations fails if an existing filter is not what the options ask for.
func (o *Options) checkExpectations(s Shape) error {
	asked := s.parameters()
	asked.layout, asked.hash, asked.seed = o.Layout.or(asked.layout), o.Hash.or(asked.hash), o.Seed.or(asked.seed)
	if o.Blocks != 0 {
		asked.blocks = o.Blocks
	}
	if differences := s.parameters().differences(asked); differences != "" {
		return failure(ErrMismatch, "the filter is not what the options ask for: %s", differences)
	}
	return nil
}
