package ohbf

import (
	"time"

	"github.com/ohbf/ohbf/internal/engine"
)

// Info describes a filter: all that its file's header holds.
type Info struct {
	Sizing // with the Rate that is predicted at Len

	Kind      Kind
	Seed      uint64
	Len       uint64
	Capacity  uint64  // as asked for, or 0 if that is unknown
	AskedRate float64 // the same
	Metadata  []byte

	TTL         time.Duration // 0 unless it is expiring
	ManualClock bool
	Clock       time.Time // of a manual clock
	Stages      int       // 0 unless it is growing

	Shared bool // whether it lives in a file that processes share
	Format int  // the version of the file format that holds it

	_ struct{} // fields may be added
}

// Inspect describes the filter in a file, saved or live, without reading its bits.
func Inspect(path string) (Info, error) {
	d, length, err := engine.Inspect(path)
	if err != nil {
		return Info{}, err
	}
	return infoOf(&d, length), nil
}

// Info describes the filter.
func (f *Filter) Info() Info { return infoOf(new(f.core.Describe()), f.Len()) }

func infoOf(d *engine.Description, length uint64) Info {
	info := Info{
		Sizing: sizingOf(d, d.RateAt(length)), Kind: Kind(d.Kind), Seed: d.Seed(), Len: length,
		Capacity: d.Capacity, AskedRate: d.Rate, Metadata: bytesOrNil(d.Metadata),
		TTL: d.TTL, ManualClock: d.ManualClock, Stages: d.Stages, Shared: d.Shared, Format: d.Format(),
	}
	if d.ManualClock {
		info.Clock = time.Unix(0, int64(d.Clock))
	}
	return info
}

// Capacity returns the capacity that the filter was made for. It is 0 if that is
// unknown: for a filter made from sizes, or a plain one that was saved without metadata.
func (f *Filter) Capacity() uint64 { return f.core.Traits().Capacity }

// Rate returns the false-positive rate that the filter was made for, or 0 if that is
// unknown, as for [Filter.Capacity].
func (f *Filter) Rate() float64 { return f.core.Traits().Rate }

// Overfull reports whether [Filter.CurrentFPRate] is over 1.5 times [Filter.Rate], and
// whether that rate is known.
func (f *Filter) Overfull() (overfull, known bool) { return f.core.Overfull() }

// WithMetadata gives a new filter, or a clone, up to 64 KiB of the caller's own bytes,
// which are saved with it. A release from before format 2 cannot read such a file.
func WithMetadata(metadata []byte) Option {
	copied := string(metadata)
	return func(s *settings) { s.Metadata = engine.Some(copied) }
}

// Metadata returns a copy of the filter's metadata, or nil.
func (f *Filter) Metadata() []byte { return bytesOrNil(f.core.Metadata()) }

// SetMetadata replaces it, and counts as a write. A shared file's is fixed.
func (f *Filter) SetMetadata(metadata []byte) error { return f.core.SetMetadata(string(metadata), nil) }

func bytesOrNil(s string) []byte { return append([]byte(nil), s...) }
