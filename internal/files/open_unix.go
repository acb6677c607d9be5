//go:build unix

package engine

import (
	"io/fs"
	"os"
	"syscall"
)

// openFile is os.Open without the five system calls that offer the file to Go's
// poller, which take longer than loading a small filter does.
func openFile(path string) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR { //nolint:errorlint // a bare errno
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
