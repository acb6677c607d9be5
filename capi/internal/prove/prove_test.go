package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const program = `package probe

var (
	words   []uint64
	kept    *uint64
	hook    func()
)

//direct:nosplit
func Serve(i int) { probe(i) }

//direct:nosplit
//go:noinline
func probe(i int) { %s }

//go:noinline
func unmarked(i int) { leaf(i); leaf(i) }

//go:noinline
func leaf(i int) { if uint(i) < uint(len(words)) { words[i]++ } }
`

func TestAProbeThatNeedsTheRuntimeFailsTheBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("go.mod", []byte("module example\ngo 1.26\n"), 0o600))
	require.NoError(t, os.Mkdir("probe", 0o700))
	t.Chdir("probe")
	for body, complaint := range map[string]string{
		"leaf(i)":                   "",
		"unmarked(i)":               "probe.unmarked calls runtime.morestack",
		"words[i]++":                "probe.probe calls runtime.panic",
		"words = make([]uint64, i)": "probe.probe calls runtime.makeslice",
		"kept = nil":                "probe.probe calls runtime.gcWriteBarrier",
		"hook()":                    "probe.probe calls through an interface or a function value",
		"no such thing":             "syntax error",
	} {
		require.NoError(t, os.WriteFile("probe.go", fmt.Appendf(nil, program, body), 0o600))
		if err := build("go", "probe.Serve", []string{"."}); complaint == "" {
			assert.NoError(t, err)
			assert.ErrorContains(t, build("go", "probe.Missing", []string{"."}), "does not have")
		} else {
			assert.ErrorContains(t, err, complaint, body)
		}
	}
}
