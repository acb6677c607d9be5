package main

import "golang.org/x/sys/unix"

// awaitRoomInOutput returns when standard output can take pipeRoom bytes, or would fail to.
func awaitRoomInOutput() {
	output := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
	for {
		if _, err := unix.Poll(output, -1); err != unix.EINTR { //nolint:errorlint // it is a bare errno
			return
		}
	}
}
