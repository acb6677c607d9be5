//go:build race

package ohbf_test

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
			return must(ohbf.New(1_000_000, 0.01, ohbf.WithLayout(ohbf.Blocked), ohbf.SingleWriter(), ohbf.Fixed()))
		})
		var group sync.WaitGroup
		for range 2 { // the len orders adds that do not overlap, so they go on until some do
			group.Go(func() {
				for {
					f.AddUint64(1)
				}
			})
		}
		group.Wait()
	}
	control := exec.Command(os.Args[0], "-test.run=^TestTheDetectorSeesTheBits$", "-test.timeout=1m")
	control.Env = append(os.Environ(), "OHBF_RACY_CONTROL=1")
	lines := bufio.NewScanner(must(control.StderrPipe()))
	require.NoError(t, control.Start())
	var report string
	onTheBits := regexp.MustCompile(`DATA RACE\n.*\n(.*\n){0,8}.*internal/(blocked|probe)\.`)
	for lines.Scan() && !onTheBits.MatchString(report) {
		report += lines.Text() + "\n"
	}
	_, _ = control.Process.Kill(), control.Wait()
	assert.Regexp(t, onTheBits, report)
}
