package main

// #cgo CFLAGS: -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -I${SRCDIR}/../include
// #cgo ohbf_static CFLAGS: -DOHBF_STATIC
// #cgo linux,!ohbf_static LDFLAGS: -ldl
// #include "process.h"
import "C"

func init() { C.ohbfc_runtime_started() }
