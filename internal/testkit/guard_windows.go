package testkit

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

// betweenGuards returns an unreadable page, inner usable bytes, and another unreadable page.
func betweenGuards(t testing.TB, page, inner int) []byte {
	address, err := windows.VirtualAlloc(0, uintptr(inner+2*page), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, windows.VirtualFree(address, 0, windows.MEM_RELEASE)) })
	_, err = windows.VirtualAlloc(address+uintptr(page), uintptr(inner), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	require.NoError(t, err)
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), inner+2*page)
}
