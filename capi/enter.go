package main

import "runtime/debug"

// signalRoom is the stack kept free for the host's signal handlers.
const signalRoom = 64 << 10

// enter prepares the calling thread's goroutine for a call.
//
// A fault, such as on a mapped file that was cut short, becomes a panic and so
// an error. And the stack grows to hold this function's frame: a handler that
// the host installed without SA_ONSTACK runs on that stack, and would overrun
// the 4 KiB that it starts with. never is false; it keeps the frame from being
// optimised away, without the cost of clearing it.
//
//go:noinline
func enter(never bool) {
	debug.SetPanicOnFault(true)
	if never {
		var room [signalRoom]byte
		occupy(&room)
	}
}

//go:noinline
func occupy(*[signalRoom]byte) {}
