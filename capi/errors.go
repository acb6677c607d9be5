package main

// #include "process.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"unsafe"

	"github.com/ohbf/ohbf/ohbf"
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

// check fails on an error, which is I/O's unless it is one of package ohbf's.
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
	{OHBF_ERR_CORRUPT, ohbf.ErrCorrupt},
	{OHBF_ERR_UNSUPPORTED, ohbf.ErrUnsupported},
	{OHBF_ERR_NOT_COPRIME, ohbf.ErrNotCoprime},
	{OHBF_ERR_OUT_OF_MEMORY, ohbf.ErrOutOfMemory},
	{OHBF_ERR_MISMATCH, ohbf.ErrMismatch},
	{OHBF_ERR_EXTERNAL_HASH, ohbf.ErrExternalHash},
	{OHBF_ERR_INVALID_ARGUMENT, ohbf.ErrInvalidArgument},
}

func statusOf(err error, otherwise status) status {
	for _, known := range statuses {
		if errors.Is(err, known.error) {
			return known.status
		}
	}
	return otherwise
}

// guarded runs an export that takes no filter; the others go through with.
func guarded(run func()) (result status) {
	defer func() {
		if cause := recover(); cause != nil {
			result = remember(cause)
		}
	}()
	enter(false)
	run()
	return OHBF_OK
}

// remember leaves the message of a panic for the calling thread.
func remember(cause any) status {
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
	message := strings.ReplaceAll(f.Error(), "\x00", `\0`) + "\x00"
	C.ohbfc_set_error((*C.char)(unsafe.Pointer(unsafe.StringData(message))), C.int(errno))
	return f.status
}

// or merges a status with the answer that it stands for on success.
func (result status) or(present bool) answer {
	var bit answer
	if present {
		bit = 1
	}
	return answer(result) | bit
}
