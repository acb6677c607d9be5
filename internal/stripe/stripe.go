// Package stripe spreads a counter over cache lines, so that goroutines that
// count at the same time rarely touch the same one.
package stripe

import (
	"sync/atomic"
	"unsafe"
)

// Counter is one stripe. It fills two cache lines, since CPUs fetch them in pairs.
type Counter struct {
	atomic.Uint64
	_ [120]byte
}

// Pick returns a number below 2^bits that tends to stay the same for one
// goroutine and to differ between goroutines. It hashes the stack's address.
func Pick(bits uint) uint {
	var local byte
	return uint(uint64(uintptr(unsafe.Pointer(&local))>>11) * 0x9e3779b97f4a7c15 >> (64 - bits))
}
