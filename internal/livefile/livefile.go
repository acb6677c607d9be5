// Package livefile is what the system does for a file that processes share.
package livefile

// ErrUnsupported reports a system that cannot share a filter's file. The error for a file
// system that cannot matches it too, and has its own words.
var ErrUnsupported error = unsupported("shared files need Linux on a little-endian CPU")

type unsupported string

func (u unsupported) Error() string      { return string(u) }
func (unsupported) Is(target error) bool { return target == ErrUnsupported }

// File is an open regular file, as a bare descriptor: the child of a fork gets the
// number from C, and no finalizer may close it.
type File int32

// Kept is a File that stays open for a long time, and a way to know it again. A host can
// close any descriptor, as a forked child often does, and its number then goes to another
// file, or to the same one opened again. A Kept has no pointers, so C's memory can hold it.
// The zero value is a closed one.
type Kept struct {
	device, inode uint64
	file          File
	mark          int32 // the file's offset, which nothing else uses
}
