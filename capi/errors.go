package main

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/capi/internal/hosting"
	"github.com/ohbf/ohbf/internal/errs"
)

// Inside an export, every failure is a panic, which is turned into a status.
// That gives bad arguments and real bugs one way out, and it is never the host's.

type failure struct {
	status status
	error
}

func fail(code status, format string, args ...any) {
	panic(failure{code, fmt.Errorf("ohbf: "+format, args...)})
}

func refuse(format string, args ...any) {
	fail(OHBF_ERR_INVALID_ARGUMENT, "invalid argument: "+format, args...)
}

// check fails on an error, which counts as a failure of I/O unless it is of a known kind.
func check(err error) {
	if err != nil {
		panic(failure{statusOf(err, OHBF_ERR_IO), err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// statuses is in order of precedence: a corrupt file also matches its cause.
var statuses = []failure{
	{OHBF_ERR_CANNOT_GROW, errs.ErrCannotGrow},
	{OHBF_ERR_WRONG_KIND, errs.ErrWrongKind},
	{OHBF_ERR_READ_ONLY, errs.ErrReadOnly},
	{OHBF_ERR_CORRUPT, errs.ErrCorrupt},
	{OHBF_ERR_UNSUPPORTED, errs.ErrUnsupported},
	{OHBF_ERR_NOT_COPRIME, errs.ErrNotCoprime},
	{OHBF_ERR_OUT_OF_MEMORY, errs.ErrOutOfMemory},
	{OHBF_ERR_MISMATCH, errs.ErrMismatch},
	{OHBF_ERR_EXTERNAL_HASH, errs.ErrExternalHash},
	{OHBF_ERR_INVALID_ARGUMENT, errs.ErrInvalidArgument},
	{OHBF_ERR_BAD_HANDLE, handles.ErrNull},
	{OHBF_ERR_BAD_HANDLE, handles.ErrStale},
}

func statusOf(err error, otherwise status) status {
	for _, known := range statuses {
		if errors.Is(err, known.error) {
			return known.status
		}
	}
	return otherwise
}

// guarded runs the body of an export.
func guarded(run func()) (result status) {
	defer func() {
		if cause := recover(); cause != nil {
			result = report(cause)
		}
	}()
	hosting.Enter()
	run()
	return OHBF_OK
}

// report turns a panic into a status, and leaves its message for the calling thread.
func report(cause any) status {
	f, expected := cause.(failure)
	if !expected {
		err, _ := cause.(error)
		if f = (failure{statusOf(err, OHBF_ERR_INTERNAL), err}); f.status == OHBF_ERR_INTERNAL {
			f.error = fmt.Errorf("ohbf: internal error: %v", cause)
		}
	}
	if fault, ok := cause.(interface{ Addr() uintptr }); ok {
		f.error = fmt.Errorf("ohbf: memory fault at %#x: a bad pointer, a mapped file that was cut short, or a bug in the library", fault.Addr())
	}
	errno, _ := errors.AsType[syscall.Errno](f.error)
	hosting.SetError(f.Error(), errno)
	return f.status
}
