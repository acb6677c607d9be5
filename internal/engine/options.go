package engine

import (
	"cmp"
	"time"

	"github.com/ohbf/ohbf/internal/livefile"
)

// Options say how to make or load a filter. The zero value takes every default.
type Options struct {
	// These describe the bits. When loading or cloning, those that are set state
	// what the caller expects.
	Layout Optional[Layout]
	Hash   Optional[Hash]
	Seed   Optional[uint64]
	Blocks uint64 // 0 if not set

	Kind        Optional[Kind]
	TTL         time.Duration // 0 if not set
	ManualClock bool

	// Metadata is for a new filter or a copy.
	Metadata Optional[string]

	Concurrent   bool
	SkipChecksum bool
	Threads      Optional[int] // the most cores that one batch may use
	Shared       bool          // for Open

	// Mistake is an error that was found while the options were collected.
	Mistake error

	// Host is nil in a Go program.
	Host *Host

	// The engine sets these itself. Only Attach takes them from a caller.
	ReadOnly bool
	File     livefile.File // a shared filter's

	anyHash bool // lets a filter with an external hash load without being asked for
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
	if o.Shared {
		return invalid("the shared option is for opening a live file; to make one, share a filter")
	}
	return o.Mistake
}

// inherit takes from f the options that o does not set, of those that a copy keeps.
func (o *Options) inherit(f *Filter) {
	o.Concurrent = o.Concurrent || f.access == byMany
	o.Threads = Some(o.Threads.Or(int(f.threads)))
}

// kind returns the kind that the options ask for, if they do. A ttl implies one.
func (o *Options) kind() Optional[Kind] {
	if !o.Kind.isSet && o.TTL != 0 {
		return Some(Expiring)
	}
	return o.Kind
}

func (o *Options) traits(capacity uint64, rate float64) Traits {
	return Traits{Kind: o.kind().Or(Plain), ManualClock: o.ManualClock, Capacity: capacity, Rate: rate, TTL: o.TTL}
}

// describe returns the description of a new filter of this shape.
func (o *Options) describe(s Shape, capacity uint64, rate float64) (Description, error) {
	d := Description{Shape: s, Traits: o.traits(capacity, rate), Metadata: o.Metadata.value}
	if d.Kind == Growing {
		d.addStage(s)
	}
	return d, cmp.Or(o.check(), d.checkTraits(), checkMetadata(len(d.Metadata)))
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

// accept fails if an existing filter is not what the options ask for.
func (o *Options) accept(d *Description) error {
	if err := o.check(); err != nil {
		return err
	}
	if d.hash.takes() == takesHashes && !o.Hash.isSet && !o.anyHash {
		return failure(ErrExternalHash, "ask for an external hash when loading it, and hash keys as its maker did")
	}
	asked := d.parameters()
	asked.layout, asked.hash, asked.seed = o.Layout.Or(asked.layout), o.Hash.Or(asked.hash), o.Seed.Or(asked.seed)
	asked.blocks = cmp.Or(o.Blocks, asked.blocks)
	found := d.parameters().differences(asked)
	found.noteIf(o.kind().Or(d.Kind) != d.Kind, "kind", d.Kind, o.kind().value)
	if o.TTL != 0 && o.TTL != d.TTL {
		found.note("ttl", d.TTL, o.TTL)
	}
	found.noteIf(o.ManualClock && !d.ManualClock, "manual clock", false, true)
	if o.Metadata.Or(d.Metadata) != d.Metadata {
		found = append(found, "other metadata")
	}
	if len(found) > 0 {
		return failure(ErrMismatch, "the filter is not what the options ask for: %v", found)
	}
	return nil
}
