package ohbf

import "github.com/ohbf/ohbf/internal/store"

// Share returns a filter that lives in the file at path, where any number of processes
// and goroutines can use it at once. If there is no such file, it creates one that has
// f's keys. Otherwise it attaches to the file, which must have f's parameters and is left
// as it is. In either case f stays a filter apart.
//
// An add that has returned survives the process, and after [Filter.Sync] a power cut. A
// process that may not write to the file gets a read-only filter that sees the others'
// adds. The file's bits have no checksum: [Load]
// takes a snapshot of it, and [Filter.Save] seals one under another name. Shared files
// need Linux, a little-endian CPU and a local file system, and otherwise give [ErrUnsupported].
func (f *Filter) Share(path string) (*Filter, error) { return made(store.Share(f.core(), path)) }

// Shared has [Open] attach to a file that [Filter.Share] has created.
func Shared() Option { return func(s *settings) { s.Shared = true } }

// Sync waits until a shared filter's keys are on the disk.
func (f *Filter) Sync() error { return f.core().Sync() }
