package engine

import (
	"errors"
	"fmt"
)

// The kinds of error. Package ohbf exports and describes them.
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
)

func failure(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", kind, fmt.Errorf(format, args...))
}

func invalid(format string, args ...any) error { return failure(ErrInvalidArgument, format, args...) }
