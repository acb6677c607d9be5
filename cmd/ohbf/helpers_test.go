package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// The tests run this binary as the program, for real pipes, signals and exit statuses.
func TestMain(m *testing.M) {
	if os.Getenv("OHBF_TEST_MAIN") != "" {
		time.AfterFunc(time.Minute, func() { panic("stuck") })
		main()
		return
	}
	m.Run()
}

// shell runs the program in a folder that starts empty.
type shell struct {
	*testing.T
	dir string
}

func newShell(t *testing.T) shell {
	t.Parallel()
	return shell{t, t.TempDir()}
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) write(name, text string) {
	require.NoError(s, os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s shell) read(name string) string { return string(must(os.ReadFile(s.path(name)))) }

func (s shell) load(name string) *ohbf.Filter { return must(ohbf.Load(s.path(name))) }

func (s shell) save(name string, f *ohbf.Filter) { require.NoError(s, f.Save(s.path(name))) }

// command takes arguments that are separated by spaces. Its standard input is a pipe.
func (s shell) command(args, stdin string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), strings.Fields(args)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "OHBF_TEST_MAIN=1", "GORACE=atexit_sleep_ms=0")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), new(strings.Builder), new(strings.Builder)
	return cmd
}

// expect runs cmd, checks its exit status and its messages, and returns its output.
func (s shell) expect(cmd *exec.Cmd, status int, message string) string {
	s.Helper()
	if cmd.Process == nil {
		require.NoError(s, cmd.Start())
	}
	_ = cmd.Wait()
	require.Equal(s, status, cmd.ProcessState.ExitCode(), "%v: %v", cmd.Args[1:], cmd.Stderr)
	if message == "" {
		require.Empty(s, fmt.Sprint(cmd.Stderr))
	}
	require.Contains(s, fmt.Sprint(cmd.Stderr), message)
	return fmt.Sprint(cmd.Stdout)
}

func (s shell) run(args, stdin string, status int, message string) string {
	s.Helper()
	return s.expect(s.command(args, stdin), status, message)
}

func (s shell) ok(args, stdin string) string {
	s.Helper()
	return s.run(args, stdin, 0, "")
}

func (s shell) fails(args, stdin, message string) string {
	s.Helper()
	return s.run(args, stdin, 2, message)
}

// together runs a command once for each input, all at the same time, and joins the outputs.
func (s shell) together(args string, inputs ...string) (output string) {
	var all []*exec.Cmd
	for _, stdin := range inputs {
		cmd := s.command(args, stdin)
		require.NoError(s, cmd.Start())
		all = append(all, cmd)
	}
	for _, cmd := range all {
		require.NoError(s, cmd.Wait(), cmd.Stderr)
		output += fmt.Sprint(cmd.Stdout)
	}
	return output
}

// start runs the program between two pipes.
func (s shell) start(args string) (*exec.Cmd, io.WriteCloser, *bufio.Reader) {
	return s.between(s.command(args, ""))
}

func (s shell) between(cmd *exec.Cmd) (*exec.Cmd, io.WriteCloser, *bufio.Reader) {
	cmd.Stdin, cmd.Stdout = nil, nil
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	require.NoError(s, cmd.Start())
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd, in, bufio.NewReader(out)
}

// converse sends each even text, and waits for the odd one after it.
func (s shell) converse(in io.Writer, out io.Reader, texts ...string) {
	s.Helper()
	for i := 0; i < len(texts); i += 2 {
		must(io.WriteString(in, texts[i]))
		answer := make([]byte, len(texts[i+1]))
		must(io.ReadFull(out, answer))
		require.Equal(s, texts[i+1], string(answer))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbered(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}

func compressed(text string, start func(io.Writer) io.WriteCloser) string {
	var packed bytes.Buffer
	w := start(&packed)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return packed.String()
}

func gzipped(text string) string {
	return compressed(text, func(w io.Writer) io.WriteCloser {
		z := gzip.NewWriter(w)
		z.Name, z.Comment, z.Extra = "name", "comment", []byte("extra")
		return z
	})
}

func zstded(text string) string {
	return compressed(text, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))) })
}
