package memory

import (
	"fmt"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const canMap = true

// mapZeros commits all its pages, so that the system refuses now what it could not supply later.
func mapZeros(size int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil { // Windows has several codes for it
		return nil, fmt.Errorf("%w: %w", syscall.ENOMEM, err)
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

// replaceWithZeros lets the system take the pages. Each then keeps its bytes, or reads as zeros.
func replaceWithZeros(b []byte) {
	_, _ = windows.VirtualAlloc(uintptr(unsafe.Pointer(&b[0])), uintptr(len(b)), windows.MEM_RESET, windows.PAGE_READWRITE) // only advice
}

func unmap(b []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&b[0])), 0, windows.MEM_RELEASE) // a failure only leaves the pages mapped
}
