package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/ohbf/ohbf/ohbf"
)

func closedPipe(s shell) *os.File {
	reader, writer, err := os.Pipe()
	require.NoError(s, err)
	require.NoError(s, reader.Close())
	s.Cleanup(func() { _ = writer.Close() })
	return writer
}

func TestAClosedPipeEndsARunQuietly(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "a\n")
	for _, args := range []string{"check f", "dedup", "info f"} {
		cmd := s.command(args, "a\n")
		cmd.Stdout = closedPipe(s)
		s.expect(cmd, -1, "")

		// Services often start with SIGPIPE ignored.
		cmd = s.command(args, "a\n")
		cmd.Path, cmd.Args = must(exec.LookPath("sh")), append([]string{"sh", "-c", `trap "" PIPE; "$@"`, "sh"}, cmd.Args...)
		cmd.Stdout = closedPipe(s)
		s.expect(cmd, 141, "")
	}
}

func TestLiveFilesChangeInPlace(t *testing.T) {
	s := newShell(t)
	live := must(must(ohbf.New(1000, 1e-6, ohbf.Counting(), ohbf.WithMetadata([]byte("mine")))).Share(s.path("f")))
	live.AddUint64(1)
	s.ok("add --keys int f", "2\n3\n")
	s.ok("remove --keys int f", "1\n")
	s.fails("add --keys int f", "4\nx\n", "keeps the change from the 1 key before that")
	require.True(t, !live.ContainsUint64(1) && live.ContainsUint64(2) && live.ContainsUint64(4))
	require.Subset(t, s.json("info f", 0, ""), map[string]any{"shared": true, "len": 3.0, "metadata_bytes": 4.0})
	s.fails("build f", "a\n", "live shared file")

	_, in, out := s.start("check --keys int f")
	s.converse(in, out, "5\n2\n", "2\n")
	live.AddUint64(5)
	s.converse(in, out, "5\n", "5\n")

	s.ok("dedup --capacity 100 --state plain", "a\n")
	s.ok("merge copy plain plain", "")
	require.Subset(t, s.json("info copy", 0, ""), map[string]any{"shared": false, "approx_count": 1.0})
	require.EqualValues(t, 1, s.load("plain").Len())
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	s := newShell(t)
	cmd, in, out := s.start("dedup")
	line := strings.Repeat("x", 1023) + "\n"
	megabyte := strings.Repeat(line, 1024)
	s.converse(in, out, line, line)
	peakAfter := func(megabytes int) (kilobytes int) {
		for range megabytes {
			must(io.WriteString(in, megabyte))
		}
		last := fmt.Sprintln(megabytes)
		s.converse(in, out, last, last)
		_, peak, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))), "VmHWM:")
		must(fmt.Sscan(peak, &kilobytes))
		return kilobytes
	}
	before := peakAfter(8)
	require.Less(t, peakAfter(128)-before, 32<<10)
}

func TestALinkIsFollowed(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "a\n")
	require.NoError(t, os.Symlink("f", s.path("link")))
	s.ok("build link", "b\n")
	s.ok("add link", "c\n")
	require.Equal(t, "b\nc\n", s.ok("check f", "a\nb\nc\n"))
}

func TestProgressOnATerminal(t *testing.T) {
	s := newShell(t)
	screen := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
	defer screen.Close()
	require.NoError(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number := must(unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))

	cmd := s.command("dedup --keys int", "")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = nil, nil, terminal
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	require.NoError(t, cmd.Start())
	require.NoError(t, terminal.Close())
	s.converse(in, out, "1\n", "1\n")
	time.Sleep(progressDelay + 10*time.Millisecond)
	s.converse(in, out, "1\n2\n", "2\n", "x\n", "")
	require.Error(t, cmd.Wait())

	shown, _ := io.ReadAll(screen) // which ends in an error, once the terminal is closed
	require.Contains(t, string(shown), "\rreading 3 keys")
	require.Regexp(t, "\r +\rohbf: standard input:4:", strings.TrimSpace(string(shown)))
}
