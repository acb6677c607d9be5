package main

/*
#include <stddef.h>
#include <stdint.h>

#include "internal/hosting/holding.h"

static ptrdiff_t call_read(uintptr_t read, uintptr_t context, void *out, size_t len) {
  OHBF_ADMIT_SIGNALS();
  return ((ptrdiff_t(*)(void *, void *, size_t))read)((void *)context, out, len);
}

static ptrdiff_t call_write(uintptr_t write, uintptr_t context, const void *data, size_t len) {
  OHBF_ADMIT_SIGNALS();
  return ((ptrdiff_t(*)(void *, const void *, size_t))write)((void *)context, data, len);
}
*/
import "C"

import (
	"fmt"
	"io"
	"unsafe"

	"github.com/ohbf/ohbf/capi/internal/hosting"
)

// stream is one of the caller's callbacks.
type stream struct{ callback, context C.uintptr_t }

func newStream(callback uintptr, context bytesOut, name string) stream {
	if callback == 0 {
		refuse("%s is NULL", name)
	}
	return stream{C.uintptr_t(callback), C.uintptr_t(context)}
}

func (read readFn) reader(context bytesOut) io.Reader {
	return newStream(uintptr(read), context, "read")
}

func (write writeFn) writer(context bytesOut) io.Writer {
	return newStream(uintptr(write), context, "write")
}

func (s stream) Read(out []byte) (int, error) {
	n, errno := C.call_read(s.callback, s.context, unsafe.Pointer(unsafe.SliceData(out)), C.size_t(len(out)))
	if n == 0 {
		return 0, io.EOF
	}
	return moved("read", int(n), len(out), errno)
}

// Write may write only part of data, which store.Write allows.
func (s stream) Write(data []byte) (int, error) {
	n, errno := C.call_write(s.callback, s.context, unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)))
	return moved("write", int(n), len(data), errno)
}

func moved(name string, n, most int, errno error) (int, error) {
	switch {
	case n > 0 && n <= most:
		return n, nil
	case n < 0 && errno != nil:
		return 0, fmt.Errorf("ohbf: the %s callback failed: %w", name, hosting.FromErrno(errno))
	}
	return 0, fmt.Errorf("ohbf: the %s callback returned %d for %d bytes", name, n, most)
}

// room is what is left of the caller's buffer. It drops the bytes that do not fit, as
// when a filter grows during a save, so that the save still counts them.
type room []byte

func (r *room) Write(data []byte) (int, error) {
	*r = (*r)[copy(*r, data):]
	return len(data), nil
}
