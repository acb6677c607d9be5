package ohbf

import (
	"errors"
	"fmt"
)

// Errors from this package match one of these under [errors.Is], or else are
// the I/O errors of a file or stream.
var (
	// ErrInvalidArgument: a value is malformed or past a limit.
	ErrInvalidArgument = errors.New("ohbf: invalid argument")
	// ErrNotCoprime: two partition sizes share a factor.
	ErrNotCoprime = errors.New("ohbf: sizes are not pairwise coprime")
	// ErrOutOfMemory: the system refused the filter's memory.
	ErrOutOfMemory = errors.New("ohbf: out of memory")
	// ErrMismatch: two filters, or a saved filter and the options it is loaded
	// with, differ in layout, hash, seed, sizes or blocks.
	ErrMismatch = errors.New("ohbf: filters differ")
	// ErrCorrupt: the data is not a whole, undamaged filter.
	ErrCorrupt = errors.New("ohbf: corrupt filter")
	// ErrUnsupported: the data needs a later version of this library.
	ErrUnsupported = errors.New("ohbf: unsupported filter")
	// ErrExternalHash: the filter takes its caller's hashes, and none was given.
	ErrExternalHash = errors.New("ohbf: the filter uses an external hash")
)

func failure(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", kind, fmt.Errorf(format, args...))
}

func invalid(format string, args ...any) error { return failure(ErrInvalidArgument, format, args...) }
