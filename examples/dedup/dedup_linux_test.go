package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// The tests run this binary as the program, for real pipes and signals.
func TestMain(m *testing.M) {
	if os.Getenv("DEDUP_TEST_MAIN") != "" {
		time.AfterFunc(time.Minute, func() { panic("stuck") })
		main()
		return
	}
	m.Run()
}

func command(input string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{"-capacity=100000"}, args...)...)
	cmd.Env = append(os.Environ(), "DEDUP_TEST_MAIN=1", "GORACE=atexit_sleep_ms=0")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), new(strings.Builder), new(strings.Builder)
	return cmd
}

// expect runs cmd, checks its exit code and messages, and returns its output.
func expect(t *testing.T, cmd *exec.Cmd, code int, message string) string {
	t.Helper()
	_ = cmd.Run()
	require.Equal(t, code, cmd.ProcessState.ExitCode(), cmd.Stderr)
	if message == "" {
		require.Empty(t, fmt.Sprint(cmd.Stderr))
	}
	require.Contains(t, fmt.Sprint(cmd.Stderr), message)
	return fmt.Sprint(cmd.Stdout)
}

func numbers(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}

func newState(t *testing.T) string { return filepath.Join(t.TempDir(), "state") }

func TestLines(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	for input, want := range map[string]string{
		"":                                    "",
		"a\nb\na\n":                           "a\nb\n",
		"a\na\nb":                             "a\nb\n",
		"\ufeffa\r\n\r\nb\r\na\nb":            "a\nb\n",
		"a\x00b\na\x00c\n\xff\n\xff\n":        "a\x00b\na\x00c\n\xff\n",
		long + "\n" + long + "y\n" + long:     long + "\n" + long + "y\n",
		numbers(0, 50000) + numbers(9, 60000): numbers(0, 60000),
	} {
		require.True(t, want == expect(t, command(input), 0, ""), "%.40q", input)
	}
}

func TestStateOutlivesARunAndAMissingFile(t *testing.T) {
	state, file := newState(t), filepath.Join(t.TempDir(), "lines")
	require.NoError(t, os.WriteFile(file, []byte("a\nb"), 0o600))
	require.Equal(t, "a\nb\nc\n", expect(t, command("c\n", "-state", state, file, "-", "absent"), 1, "absent"))
	require.Equal(t, "d\n", expect(t, command("a\nb\nc\nd\n", "-state", state), 0, ""))
	require.Empty(t, expect(t, command("d\n", "-state", state, "-rate=0.01"), 0, "-rate has no effect"))
}

func TestBadStateStopsTheRunAndIsKept(t *testing.T) {
	state := newState(t)
	require.Empty(t, expect(t, command("a\n", "-state", filepath.Join(state, "state")), 1, "no such file"))
	expect(t, command("a\n", "-state", state), 0, "")
	saved, err := os.ReadFile(state)
	require.NoError(t, err)
	saved[len(saved)/2] ^= 1
	for _, damaged := range [][]byte{saved, saved[:100], {}, []byte("someone's notes")} {
		require.NoError(t, os.WriteFile(state, damaged, 0o600))
		require.Empty(t, expect(t, command("b\n", "-state", state), 1, "corrupt"))
		after, err := os.ReadFile(state)
		require.NoError(t, err)
		require.Equal(t, damaged, after)
	}
}

func TestFailedWriteLosesNoLine(t *testing.T) {
	state := newState(t)
	expect(t, command("a\n", "-state", state), 0, "")

	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	require.NoError(t, err)
	defer full.Close()
	cmd := command("b\n", "-state", state)
	cmd.Stdout = full
	expect(t, cmd, 1, "no space left")

	reader, broken, err := os.Pipe()
	require.NoError(t, err)
	defer broken.Close()
	require.NoError(t, reader.Close())
	cmd = command("c\n", "-state", state)
	cmd.Stdout = broken
	expect(t, cmd, -1, "") // by SIGPIPE, like other filters

	require.Equal(t, "b\nc\n", expect(t, command("a\nb\nc\n", "-state", state), 0, ""))
}

// start runs the program between two pipes.
func start(t *testing.T, args ...string) (*exec.Cmd, io.Writer, *bufio.Reader) {
	cmd := command("", args...)
	cmd.Stdin, cmd.Stdout = nil, nil
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	return cmd, in, bufio.NewReader(out)
}

func TestSlowPipeThenSignal(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		state := newState(t)
		cmd, in, out := start(t, "-state", state)
		for _, step := range [][2]string{{"a\nha", "a\n"}, {"lf\na\ncut", "half\n"}} {
			fmt.Fprint(in, step[0])
			line, _ := out.ReadString('\n')
			require.Equal(t, step[1], line)
		}
		require.NoError(t, cmd.Process.Signal(signal))
		require.EqualError(t, cmd.Wait(), "exit status 130")
		require.Equal(t, "cut\n", expect(t, command("a\nhalf\ncut\n", "-state", state), 0, ""))
	}
}

func TestInterruptDuringAWrite(t *testing.T) {
	state, input := newState(t), numbers(0, 90000)
	cmd, in, out := start(t, "-state", state)
	go fmt.Fprint(in, input)
	_, err := out.Peek(1)
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	first, err := io.ReadAll(out)
	require.NoError(t, err)
	require.EqualError(t, cmd.Wait(), "exit status 130")
	require.True(t, input == string(first)+expect(t, command(input, "-state", state), 0, ""))
}

func TestOverfull(t *testing.T) {
	for _, rate := range []string{"0.1", "0.01", "0.0055", "1e-9"} {
		args := []string{"-state", newState(t), "-capacity=1000", "-rate", rate}
		expect(t, command(numbers(0, 1000), args...), 0, "")
		expect(t, command(numbers(1000, 2000), args...), 0, "overfull")
		expect(t, command("", args...), 0, "overfull")
	}
}

func TestProgressOnATerminal(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	require.NoError(t, err)
	defer screen.Close()
	require.NoError(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)

	cmd := command("a\nb\na\n")
	cmd.Stderr = terminal
	require.NoError(t, cmd.Run())
	require.NoError(t, terminal.Close())
	shown, _ := bufio.NewReader(screen).ReadString('\n')
	require.Contains(t, shown, "\r3 lines read, 2 new")
}
