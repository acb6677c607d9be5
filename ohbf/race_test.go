//go:build race

package ohbf_test

import (
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

const raceDetector = true

// The concurrency tests mean something only if the detector can see the bits.
// This control has two writers on a filter that was promised one, and looks for their race on the bits.
func TestTheDetectorSeesTheBits(t *testing.T) {
	if os.Getenv("OHBF_RACY_CONTROL") != "" {
		f := testkit.WithKernel(kernel.Portable, func() *ohbf.Filter {
			return must(ohbf.New(1_000_000, 0.01, ohbf.WithLayout(ohbf.Blocked), ohbf.SingleWriter()))
		})
		var group sync.WaitGroup
		group.Go(func() { f.AddUint64(1) })
		group.Go(func() { f.AddUint64(1) })
		group.Wait()
		return
	}
	control := exec.Command(os.Args[0], "-test.run=^TestTheDetectorSeesTheBits$")
	control.Env = append(os.Environ(), "OHBF_RACY_CONTROL=1")
	output, err := control.CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(output), "DATA RACE")
	assert.Contains(t, string(output), "blocked.(*Array).Add")
}
