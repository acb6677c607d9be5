// Package endian gives the machine's byte order.
//
// golang.org/x/sys/cpu has the same constant, but on arm64 it reads a file as it starts. That
// opens the runtime's poller in every host of the C library, and aborts one that is short of
// descriptors.
package endian

import "runtime"

// IsBig says whether the most significant byte of a word comes first in memory.
const IsBig = runtime.GOARCH == "mips" || runtime.GOARCH == "mips64" ||
	runtime.GOARCH == "ppc64" || runtime.GOARCH == "s390x"
