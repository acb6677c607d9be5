//go:build ohbf_proved && linux && (amd64 || arm64)

package direct

// Entries returns two addresses. C calls the first as void(struct call *). After a fault, it sets
// the stack pointer to the call's Stack and resumes at the second, which returns from the call.
func Entries() (call, resume uintptr)
