//go:build unix

package hosting

import "syscall"

// FromErrno returns the error for the errno that a call to C has left.
func FromErrno(err error) error { return err }

func cErrno(errno syscall.Errno) int { return int(errno) }
