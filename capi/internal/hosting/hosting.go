// Package hosting keeps the Go runtime a good guest in a process that another
// language runs. It starts the runtime without changing the host's signals or
// limits, starts another in the child of a fork, and keeps each thread's last
// error. It knows nothing of filters.
//
// Only Linux gets all of that: see startup_other.c. What the rest of the library's C
// needs of the system is in system.h.
package hosting

// #cgo CFLAGS: -std=c11 -D_POSIX_C_SOURCE=200809L -Wall
// #cgo ohbf_static CFLAGS: -DOHBF_STATIC
// #cgo linux,!ohbf_static LDFLAGS: -ldl
// #include "hosting.h"
// #include "system.h"
import "C"

import (
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// Started lets the host's own code begin. Call it when every package is initialised.
func Started() { C.ohbfc_runtime_started() }

// Sleep pauses for less than a second, without a timer of the runtime's.
func Sleep(pause time.Duration) { C.ohbfc_sleep(C.long(pause.Microseconds())) }

// SetError leaves a message, and the errno behind it, for the calling thread.
func SetError(message string, errno syscall.Errno) {
	message = strings.ReplaceAll(message, "\x00", `\0`) + "\x00"
	C.ohbfc_set_error((*C.char)(unsafe.Pointer(unsafe.StringData(message))), C.int(cErrno(errno)))
}
