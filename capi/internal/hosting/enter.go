package hosting

import "runtime/debug"

// signalRoom is the stack kept free for the host's signal handlers.
const signalRoom = 64 << 10

// Enter prepares the calling thread's goroutine for a call from C. A fault, such
// as on a mapped file that was cut short, becomes a panic and so an error.
func Enter() {
	enter(false)
	mindGarbageSometimes()
}

// enter also grows the stack, to hold its own frame. A signal handler that the
// host installed without SA_ONSTACK runs on that stack, and would overrun the
// 4 KiB that it starts with. The branch that is never taken keeps the frame from
// being optimised away, without the cost of clearing it.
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
