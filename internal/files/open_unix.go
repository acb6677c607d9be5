//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// open is os.OpenFile without Go's poller. The runtime aborts if it has no descriptors
// for that, and offering a file to it takes longer than loading a small filter does.
func open(path string, flags int, mode fs.FileMode) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flags|syscall.O_CLOEXEC, uint32(mode))
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR { //nolint:errorlint // a bare errno
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
