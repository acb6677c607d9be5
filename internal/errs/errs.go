// Package errs has the kinds of error that every layer returns. Package ohbf exports and
// describes them.
package errs

import (
	"errors"
	"fmt"
)

// The kinds of error.
var (
	ErrInvalidArgument = errors.New("ohbf: invalid argument")
	ErrNotCoprime      = errors.New("ohbf: sizes are not pairwise coprime")
	ErrOutOfMemory     = errors.New("ohbf: out of memory")
	ErrMismatch        = errors.New("ohbf: filters differ")
	ErrCorrupt         = errors.New("ohbf: corrupt filter")
	ErrUnsupported     = errors.New("ohbf: unsupported filter")
	ErrExternalHash    = errors.New("ohbf: the filter uses an external hash")
	ErrWrongKind       = errors.New("ohbf: wrong kind of filter")
	ErrReadOnly        = errors.New("ohbf: read-only filter")
	ErrCannotGrow      = errors.New("ohbf: the filter cannot grow")
)

// New returns an error of a kind, with its own words.
func New(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", kind, fmt.Errorf(format, args...))
}

// Invalid is New for a bad argument.
func Invalid(format string, args ...any) error { return New(ErrInvalidArgument, format, args...) }

// Corrupt is New for damaged data.
func Corrupt(format string, args ...any) error { return New(ErrCorrupt, format, args...) }
