package ohbf

import (
	"github.com/ohbf/ohbf/internal/engine"
)

// Errors from this package match one of these under [errors.Is], or else are
// the I/O errors of a file or stream.
var (
	// ErrInvalidArgument: a value is malformed or past a limit.
	ErrInvalidArgument = engine.ErrInvalidArgument
	// ErrNotCoprime: two partition sizes share a factor.
	ErrNotCoprime = engine.ErrNotCoprime
	// ErrOutOfMemory: the system refused the filter's memory.
	ErrOutOfMemory = engine.ErrOutOfMemory
	// ErrMismatch: two filters, or a saved filter and the options it is loaded
	// with, differ in kind, layout, hash, seed, sizes or blocks.
	ErrMismatch = engine.ErrMismatch
	// ErrCorrupt: the data is not a whole, undamaged filter.
	ErrCorrupt = engine.ErrCorrupt
	// ErrUnsupported: the data needs a later version of this library.
	ErrUnsupported = engine.ErrUnsupported
	// ErrExternalHash: the filter takes its caller's hashes, and none was given.
	ErrExternalHash = engine.ErrExternalHash
	// ErrWrongKind: the filter's kind does not have the operation.
	ErrWrongKind = engine.ErrWrongKind
	// ErrReadOnly: a write to a view, or to a shared file that may only be read.
	ErrReadOnly = engine.ErrReadOnly
)
