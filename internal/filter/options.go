package filter

import (
	"cmp"
	"time"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// Options say how to make or load a filter. The zero value takes every default.
type Options struct {
	// These describe the filter. When loading or copying, those that are set state what the
	// caller expects, except that fixed growth makes a filter of one stage fixed.
	Layout Optional[shape.Layout]
	Hash   Optional[hashing.Hash]
	Seed   Optional[uint64]
	Blocks uint64 // 0 if not set
	Keys   Optional[keyformat.Format]

	Kind        Optional[shape.Kind]
	Growth      Optional[shape.Growth]
	TTL         time.Duration // 0 if not set
	ManualClock bool

	// Metadata is for a new filter or a copy.
	Metadata Optional[string]

	Access       Optional[stage.Access]
	Threads      Optional[int] // the most cores that one batch may use
	SkipChecksum bool
	Shared       bool // for opening a file

	// Mistake is an error that was found while the options were collected.
	Mistake error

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

// Choose sets one of the options, and notes a mistake if it has been given another value.
func Choose[T comparable](o *Options, option *Optional[T], value T) {
	if other := option.Or(value); other != value {
		o.Mistake = errs.Invalid("a filter cannot be both %v and %v", other, value)
	}
	*option = Some(value)
}

// check applies the limits on the options that do not describe the filter.
func (o *Options) check() error {
	if threads := o.Threads.Or(1); threads < 1 || threads > batch.MaxThreads {
		return errs.Invalid("threads is %d; it must be from 1 to %d", threads, batch.MaxThreads)
	}
	if o.Shared {
		return errs.Invalid("the shared option is for opening a live file; to make one, share a filter")
	}
	return cmp.Or(o.Mistake, o.Keys.value.Check(), shape.CheckMetadata(len(o.Metadata.value)))
}

// Stripes returns how many the tally of a private filter should have.
func (o *Options) Stripes(d *shape.Description) int {
	return o.Access.Or(stage.InTurns).Stripes(d.Kind.Bytes(d.First()))
}

// Inherit takes from f the options that o does not set, of those that a copy keeps.
func (o *Options) Inherit(f *Filter) {
	if f.writers.Access != stage.ReadOnly {
		o.Access = Some(o.Access.Or(f.writers.Access))
	}
	o.Hash, o.Threads, o.Host = Some(o.Hash.Or(f.traits.Hash)), Some(o.Threads.Or(int(f.threads))), f.host
}

// kind returns the kind that the options ask for, if they do. A ttl implies one.
func (o *Options) kind() Optional[shape.Kind] {
	if !o.Kind.isSet && o.TTL != 0 {
		return Some(shape.Expiring)
	}
	return o.Kind
}

// describe returns the layout of a new filter, and its description but for the stage.
func (o *Options) describe(capacity uint64, rate float64, growth shape.Growth) (shape.Layout, shape.Description, error) {
	layout := o.Layout.Or(shape.Partitioned)
	if o.Blocks != 0 {
		layout = o.Layout.Or(shape.Blocked)
	}
	if !layout.Known() {
		return layout, shape.Description{}, errs.Invalid("unknown layout %d", layout)
	}
	d := shape.Description{Metadata: o.Metadata.value, Format: shape.Format, Traits: shape.Traits{
		Hash: o.Hash.Or(layout.DefaultHash()), Seed: o.Seed.value, Kind: o.kind().Or(shape.Plain), Growth: o.Growth.Or(growth),
		Capacity: capacity, Rate: rate, TTL: o.TTL, ManualClock: o.ManualClock, Keys: o.Keys.value,
	}}
	return layout, d, cmp.Or(o.check(), d.Check())
}

// Plan describes the filter that holds capacity keys at a false-positive rate.
func Plan(capacity uint64, rate float64, o *Options) (shape.Description, error) {
	switch {
	case capacity < 1:
		return shape.Description{}, errs.Invalid("capacity is 0; it must be at least 1")
	case !(rate > 0 && rate < 1):
		return shape.Description{}, errs.Invalid("rate is %v; it must be above 0 and below 1", rate)
	case o.Blocks != 0:
		return shape.Description{}, errs.Invalid("blocks goes with explicit sizes; here capacity and rate decide it")
	}
	layout, d, err := o.describe(capacity, rate, shape.Default)
	if err != nil {
		return d, err
	}
	first, err := d.FirstShape(layout)
	d.Stages = []shape.Stage{{Shape: first}}
	return d, err
}

func (o *Options) withSizes(sizes []uint64) (shape.Description, error) {
	layout, d, err := o.describe(0, 0, shape.Fixed)
	if err != nil {
		return d, err
	}
	first, err := shape.New(layout, sizes, o.Blocks, min(o.Blocks, 1))
	d.Stages = []shape.Stage{{Shape: first}}
	return d, err
}

// Accept fails if an existing filter is not what the options ask for. It makes the description a
// fixed filter's if they ask for that.
func (o *Options) Accept(d *shape.Description) error {
	if err := o.check(); err != nil {
		return err
	}
	if d.Hash == hashing.External && !o.Hash.isSet {
		return errs.New(errs.ErrExternalHash, "ask for an external hash when loading it, and hash keys as its maker did")
	}
	var found shape.Differences
	if o.Growth.value == shape.Fixed && d.Growth == shape.Default && !d.Shared {
		shape.Compare(&found, "stages", len(d.Stages), 1)
		d.Growth, d.Extra, d.Strain = shape.Fixed, 0, 0
	}
	first := d.First()
	shape.Compare(&found, "layout", first.Layout, o.Layout.Or(first.Layout))
	shape.Compare(&found, "hash", d.Hash, o.Hash.Or(d.Hash))
	shape.Compare(&found, "blocks", first.Blocks, cmp.Or(o.Blocks, first.Blocks))
	shape.CompareSeeds(&found, d.Seed, o.Seed.Or(d.Seed))
	shape.Compare(&found, "kind", d.Kind, o.kind().Or(d.Kind))
	shape.Compare(&found, "growth", d.Growth, o.Growth.Or(d.Growth))
	shape.Compare(&found, "key format", d.Keys, o.Keys.Or(d.Keys))
	shape.Compare(&found, "ttl", d.TTL, cmp.Or(o.TTL, d.TTL))
	shape.Compare(&found, "manual clock", d.ManualClock, d.ManualClock || o.ManualClock)
	if o.Metadata.Or(d.Metadata) != d.Metadata {
		found = append(found, "other metadata")
	}
	if len(found) > 0 {
		return errs.New(errs.ErrMismatch, "the filter is not what the options ask for: %v", found)
	}
	return nil
}
