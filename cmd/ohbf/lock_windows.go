package main

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lockSuffix names a file to lock beside the filter, since Windows cannot replace a locked file.
const lockSuffix = ".lock"

func tryLock(file *os.File) (locked bool, err error) {
	const how = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err = windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// inTurn is for runs that share a live file, which Windows does not have.
func inTurn(*os.File, func() error) error { return errors.ErrUnsupported }
