package ohbf

import "github.com/ohbf/ohbf/internal/errs"

// Errors from this package match one of these under [errors.Is], or else are
// the I/O errors of a file or stream.
var (
	// ErrInvalidArgument: a value is malformed or past a limit.
	ErrInvalidArgument = errs.ErrInvalidArgument
	// ErrNotCoprime: two partition sizes share a factor.
	ErrNotCoprime = errs.ErrNotCoprime
	// ErrOutOfMemory: the system refused the filter's memory.
	ErrOutOfMemory = errs.ErrOutOfMemory
	// ErrMismatch: two filters, or a saved filter and the options it is loaded
	// with, differ in a parameter; or a union would spoil the rate.
	ErrMismatch = errs.ErrMismatch
	// ErrCorrupt: the data is not a whole, undamaged filter.
	ErrCorrupt = errs.ErrCorrupt
	// ErrUnsupported: the data needs a later version of this library.
	ErrUnsupported = errs.ErrUnsupported
	// ErrExternalHash: the filter takes its caller's hashes, and none was given.
	ErrExternalHash = errs.ErrExternalHash
	// ErrWrongKind: the filter's kind does not have the operation.
	ErrWrongKind = errs.ErrWrongKind
	// ErrReadOnly: a write to a view, or to a shared file that may only be read.
	ErrReadOnly = errs.ErrReadOnly
	// ErrCannotGrow: the filter could not get a stage that it needs. See [Filter.Err].
	ErrCannotGrow = errs.ErrCannotGrow
)
