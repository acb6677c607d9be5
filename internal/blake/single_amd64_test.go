//go:build !purego

package blake

import "testing"

// The other tests run the single-key kernels that this CPU prefers.
func TestTheKernelsThatOtherCPUsPrefer(t *testing.T) {
	preferScalar = !preferScalar
	defer func() { preferScalar = !preferScalar }()
	TestEveryLength(t)
}
