//go:build !ohbf_proved || !linux || !(amd64 || arm64)

package direct

// Entries returns no addresses: in this build, calls enter the runtime.
func Entries() (call, resume uintptr) { return 0, 0 }

var _ = serve // so that the proof's tests and the linters see the same code in every build
