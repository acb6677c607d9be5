package ohbf

import (
	"io"

	"github.com/ohbf/ohbf/internal/engine"
)

// Load reads a saved filter into memory, or takes a snapshot of a live shared file.
func Load(path string, options ...Option) (*Filter, error) {
	return made(engine.Load(path, collect(options)))
}

// Open maps a saved filter copy-on-write. Processes that open one file share
// its pages; adds work, and never reach the file. The file must not be changed
// in place while it is open. [Filter.Save] does not do that, and is safe.
//
// With [Shared] it attaches to a live file instead. Without, a live file gives a snapshot.
func Open(path string, options ...Option) (*Filter, error) {
	return made(engine.Open(path, collect(options)))
}

// Read reads one filter from r, and nothing past it. If r is already at its
// end, the error also matches [io.EOF].
func Read(r io.Reader, options ...Option) (*Filter, error) {
	return made(engine.Read(r, collect(options)))
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, options ...Option) (*Filter, error) {
	return made(engine.FromBytes(data, collect(options)))
}

// UnmarshalBinary replaces f as [FromBytes] would make it, or on error leaves f
// as it was. It stays concurrent if it was, and keeps its threads. A filter with an
// [External] hash can replace only another such filter.
func (f *Filter) UnmarshalBinary(data []byte) error {
	return f.core.Replace(func(o *engine.Options) (engine.Filter, error) { return engine.FromBytes(data, o) })
}

// ReadFrom is [Filter.UnmarshalBinary] for a stream. Like [Read], it stops at
// the end of the filter.
func (f *Filter) ReadFrom(r io.Reader) (int64, error) {
	const plenty = 1 << 62
	counted := &io.LimitedReader{R: r, N: plenty}
	err := f.core.Replace(func(o *engine.Options) (engine.Filter, error) { return engine.Read(counted, o) })
	return plenty - counted.N, err
}
