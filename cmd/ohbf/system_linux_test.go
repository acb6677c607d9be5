package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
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

func underRaceDetector() bool {
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// inScript has a shell run a script, in which "$@" is the command.
func inScript(script string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Path, cmd.Args = must(exec.LookPath("sh")), append([]string{"sh", "-c", script, "sh"}, cmd.Args...)
	return cmd
}

// memoryOf returns a figure for a running command: VmHWM for the most memory that it has had, or
// VmSize for its address space.
func memoryOf(cmd *exec.Cmd, figure string) (kilobytes int) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))), figure+":")
	must(fmt.Sscan(rest, &kilobytes))
	return kilobytes
}

func TestAClosedPipeEndsARunQuietly(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "a\n")
	for _, args := range []string{"check f", "dedup", "info f"} {
		cmd := s.command(args, "a\n")
		cmd.Stdout = closedPipe(s)
		s.expect(cmd, -1, "")

		// Services often start with SIGPIPE ignored.
		cmd = inScript(`trap "" PIPE; "$@"`, s.command(args, "a\n"))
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
		return memoryOf(cmd, "VmHWM")
	}
	before := peakAfter(8)
	require.Less(t, peakAfter(128)-before, 32<<10)
}

func TestAChromosomeTakesNoMemory(t *testing.T) {
	s := newShell(t)
	s.ok("build --keys dna:31 f", randomBases(1, 100))
	megabyte := randomBases(1, 100) + strings.Repeat("N", 1<<20)
	for _, args := range []string{"add f", "check -v --threshold 1 f", "dedup --keys dna:31 --threshold 1 --repeated"} {
		cmd, in, _ := s.start(args)
		must(io.WriteString(in, ">chromosome\n"))
		peakAfter := func(megabytes int) (kilobytes int) {
			for range megabytes {
				must(io.WriteString(in, megabyte))
			}
			return memoryOf(cmd, "VmHWM")
		}
		before := peakAfter(8)
		require.Less(t, peakAfter(48)-before, 24<<10, args)
	}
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

func TestLongLinesTakeAFewTimesTheirLength(t *testing.T) {
	const length = maxLine / 4
	for name, c := range map[string]struct{ flags, line string }{
		"lines":  {"--keys lower", strings.Repeat("x", length) + "\n"},
		"commas": {"--column 1", "w" + strings.Repeat(",", length) + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			cmd, in, out := s.start("dedup --capacity 100 " + c.flags)
			s.converse(in, out, "x\n", "x\n")
			before, memoryFactor := memoryOf(cmd, "VmHWM"), 1
			if underRaceDetector() {
				memoryFactor = 5 // for its own records
			}
			s.converse(in, out, c.line, c.line)
			for range 3 {
				must(io.WriteString(in, c.line))
			}
			s.converse(in, out, "z\n", "z\n")
			require.Less(t, memoryOf(cmd, "VmHWM")-before, memoryFactor*(5*length+16<<20)>>10)
		})
	}
}

func TestAFileThatIsCutWhileInUseIsOneLineOfError(t *testing.T) {
	s := newShell(t)
	for _, c := range [][2]string{
		{"build --capacity 100k f", "check -v f"},
		{"dedup --state f", "check -v f"},
		{"dedup --state f", "dedup --state f"},
	} {
		for _, kept := range []int64{0, 1} { // none of it, which faults, or so much that nothing does
			require.NoError(t, os.RemoveAll(s.path("f")))
			s.ok(c[0], "a\n")
			cmd, in, out := s.start(c[1])
			s.converse(in, out, "b\n", "b\n")
			require.NoError(t, os.Truncate(s.path("f"), kept*(must(os.Stat(s.path("f"))).Size()-1)))
			_, _ = io.WriteString(in, "c\n") // it may have ended already, while adding b
			require.Empty(t, must(io.ReadAll(out)))
			s.expect(cmd, 2, "f was cut short")
			require.Regexp(t, `^ohbf: .*\n$`, cmd.Stderr)
		}
	}
}

func TestAnIgnoredInterruptStaysIgnored(t *testing.T) {
	s := newShell(t)
	cmd, in, out := s.between(inScript(`trap "" INT; exec "$@"`, s.command("dedup --state state", "")))
	s.converse(in, out, "a\n", "a\n")
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	s.converse(in, out, "b\n", "b\n", "c\n", "c\n")
	require.NoError(t, in.Close())
	s.expect(cmd, 0, "")
}

// SMB lets only the descriptor that has the lock read a locked file.
func TestALockedFilterIsReadThroughItsLock(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "a\n")
	held := must(lockSaved(t.Context(), s.path("f")))
	defer held.release()
	events := must(unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC))
	defer unix.Close(events)
	must(unix.InotifyAddWatch(events, s.path("f"), unix.IN_OPEN))
	require.True(t, must(copied(s.path("f"), held)()).ContainsString("a"))
	_, err := unix.Read(events, make([]byte, 4096))
	require.ErrorIs(t, err, unix.EAGAIN)

	s.write("g", s.read("f")+"more")
	s.fails("add g", "b\n", "corrupt")
}
