// Package livefile is what the system does for a file that processes share.
package livefile

import "errors"

// ErrUnsupported reports a system that cannot share a filter's file.
var ErrUnsupported = errors.New("shared files need Linux on a little-endian CPU")

// File is an open regular file, as a bare descriptor: the child of a fork gets the
// number from C, and no finalizer may close it.
type File int32
