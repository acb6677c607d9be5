package main

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
)

var kernelName = C.CString(kernel.Active.String())

// # The library

// Names the code that runs: "portable", "avx2" or "avx512". It is the best that
// the CPU has, unless OHBF_KERNEL named a lower one in the environment as the
// library loaded. It is "" where other calls give OHBF_ERR_FORKED.
//
//export ohbfgo_kernel
func ohbfgo_kernel() cString { return cString(unsafe.Pointer(kernelName)) }
