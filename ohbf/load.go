package ohbf

import (
	"io"

	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/store"
)

// Load reads a saved filter into memory, or takes a snapshot of a live shared file.
func Load(path string, options ...Option) (*Filter, error) {
	return made(store.Load(path, collect(options)))
}

// Open maps a saved filter copy-on-write. Processes that open one file share
// its pages; adds work, and never reach the file. The file must not be changed
// in place while it is open. [Filter.Save] does not do that, and is safe.
//
// With [Shared] it attaches to a live file instead. Without, a live file is an error,
// since the filter would never see later adds; [Load] takes such a snapshot.
func Open(path string, options ...Option) (*Filter, error) {
	return made(store.Open(path, collect(options)))
}

// Read reads one filter from r, and nothing past it. If r is already at its
// end, the error also matches [io.EOF].
func Read(r io.Reader, options ...Option) (*Filter, error) {
	return made(store.Read(r, collect(options)))
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, options ...Option) (*Filter, error) {
	return made(store.FromBytes(data, collect(options)))
}

// UnmarshalBinary replaces f as [FromBytes] would make it, or on error leaves f
// as it was. It keeps its options for writers and threads. For other calls that are under
// way, it is like [Filter.Close]. A filter with an
// [External] hash can replace only another such filter.
func (f *Filter) UnmarshalBinary(data []byte) error {
	return f.reload(func(o *filter.Options) (*filter.Filter, error) { return store.FromBytes(data, o) })
}

// ReadFrom is [Filter.UnmarshalBinary] for a stream. Like [Read], it stops at
// the end of the filter.
func (f *Filter) ReadFrom(r io.Reader) (int64, error) {
	const plenty = 1 << 62
	counted := &io.LimitedReader{R: r, N: plenty}
	err := f.reload(func(o *filter.Options) (*filter.Filter, error) { return store.Read(counted, o) })
	return plenty - counted.N, err
}

func (f *Filter) reload(load func(*filter.Options) (*filter.Filter, error)) error {
	var o filter.Options
	if old := f.core(); old != nil {
		if o.Inherit(old); old.Traits().Hash != hashing.External {
			o.Hash = filter.Optional[hashing.Hash]{}
		}
	}
	loaded, err := load(&o)
	if err == nil {
		f.replace(loaded)
	}
	return err
}
