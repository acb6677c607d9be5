package testkit

import "testing"

// OrShort returns full, or short under -short. The race detector and the emulators
// run with that flag, since they make each test many times slower.
func OrShort[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}
