package hosting

// #include <errno.h>
// #include <string.h>
import "C"

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"
)

// On Windows a syscall.Errno is one of the system's error codes, or a number that Go
// has invented for a POSIX name. C's errno has other numbers than either.

// fromC marks a syscall.Errno that holds C's errno. No code of the system's has this bit.
const fromC = 1 << 28

// cError is C's errno, as an error.
type cError C.int

func (e cError) Error() string { return C.GoString(C.strerror(C.int(e))) }
func (e cError) Unwrap() error { return syscall.Errno(e) | fromC }

// FromErrno returns the error for the errno that a call to C has left. cgo takes it
// for one of the system's codes, and would report a full disk as a printer out of paper.
func FromErrno(err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	return cError(errno)
}

func cErrno(errno syscall.Errno) int {
	if errno&fromC != 0 {
		return int(errno &^ fromC)
	}
	switch errno {
	case 0:
		return 0
	case windows.ERROR_FILE_NOT_FOUND, windows.ERROR_PATH_NOT_FOUND, windows.ERROR_INVALID_DRIVE,
		windows.ERROR_BAD_NETPATH, windows.ERROR_BAD_NET_NAME, windows.ERROR_BAD_PATHNAME:
		return C.ENOENT
	case windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION,
		windows.ERROR_PRIVILEGE_NOT_HELD, syscall.EACCES:
		return C.EACCES
	case windows.ERROR_NOT_ENOUGH_MEMORY, windows.ERROR_OUTOFMEMORY, syscall.ENOMEM:
		return C.ENOMEM
	case windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED:
		return C.ENOSPC
	case windows.ERROR_INVALID_NAME, windows.ERROR_INVALID_PARAMETER, syscall.EINVAL:
		return C.EINVAL
	case windows.ERROR_FILE_EXISTS, windows.ERROR_ALREADY_EXISTS:
		return C.EEXIST
	case windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA:
		return C.EPIPE
	case windows.ERROR_WRITE_PROTECT:
		return C.EROFS
	case windows.ERROR_FILENAME_EXCED_RANGE:
		return C.ENAMETOOLONG
	case windows.ERROR_FILE_TOO_LARGE:
		return C.EFBIG
	case windows.ERROR_TOO_MANY_OPEN_FILES:
		return C.EMFILE
	case windows.ERROR_DIRECTORY:
		return C.ENOTDIR
	case syscall.EISDIR:
		return C.EISDIR
	}
	return C.EIO
}
