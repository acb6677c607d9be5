//go:build unix

package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockSuffix is empty, since the filter's own file is locked.
const lockSuffix = ""

func tryLock(file *os.File) (locked bool, err error) {
	if err = flock(file, unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

func flock(file *os.File, how int) error {
	for {
		if err := unix.Flock(int(file.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// inTurn calls work once standard output has room for pipeRoom bytes, with a live file locked.
func inTurn(file *os.File, work func() error) error {
	output := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
	for {
		if _, err := unix.Poll(output, -1); !errors.Is(err, unix.EINTR) { // a failure is left to the write
			break
		}
	}
	if err := flock(file, unix.LOCK_EX); err != nil {
		return locate(file.Name(), err)
	}
	defer func() { _ = flock(file, unix.LOCK_UN) }() // the end of the process unlocks it too
	return work()
}
