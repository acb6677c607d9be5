//go:build !linux

package hosting

// Only on Linux does the library look for descriptors and threads before the runtime needs them.

// MindGarbage does nothing: the collector runs from the start.
func MindGarbage() error { return nil }

func mindGarbageSometimes() {}

// ReserveThreads does nothing.
func ReserveThreads() {}
