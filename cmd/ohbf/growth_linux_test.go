package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/ohbf/ohbf/ohbf"
)

// cramped runs a command that can make no file much larger than the state is, and expects it to fail.
func (s shell) cramped(args, stdin, message string) string {
	s.Helper()
	script := fmt.Sprintf(`ulimit -f %d; exec "$@"`, len(s.read("state"))/512+1)
	return s.expect(inScript(script, s.command(args, stdin)), 2, message)
}

func TestAStateThatCannotGrowStopsTheRunAndGrowsLater(t *testing.T) {
	for _, flags := range []string{"", "--kind growing", "--ttl 24h", "--kind counting"} {
		t.Run(flags, func(t *testing.T) {
			s := newShell(t)
			s.ok(dedup+" --capacity 1000 "+flags, "")
			lines := numbered(0, 40000)
			first := s.cramped(dedup, lines, "cannot grow")
			require.True(t, strings.HasPrefix(lines, first) && len(first) >= len(numbered(0, 1000)))
			require.Empty(t, s.cramped(dedup, "line 1\nnew\n", "cannot grow"))

			second := s.ok(dedup, lines)
			require.True(t, strings.HasSuffix(numbered(1000, 40000), second) && len(first+second) >= len(lines))
			require.Subset(t, s.json("info state", 0, ""), map[string]any{"overfull": false})
		})
	}
}

func TestAddStopsWhenALiveFileCannotGrow(t *testing.T) {
	s := newShell(t)
	s.ok(dedup+" --capacity 1000", "")
	s.cramped("add state", numbered(0, 40000), "cannot grow")
	require.Equal(t, "new\n", s.ok(dedup, "line 1\nnew\n"))
}

func TestASavedStateThatCannotBeSavedIsUnchanged(t *testing.T) {
	s := newShell(t)
	s.ok("build --capacity 1000 --rate 1e-9 state", "a\n")
	before := s.read("state")
	for _, args := range []string{dedup, "add state", "build state"} {
		s.cramped(args, numbered(0, 5000), "file too large")
		require.True(t, before == s.read("state"))
	}
}

func TestEveryCommandStopsWhenThereIsNoMemoryForAStage(t *testing.T) {
	if underRaceDetector() {
		t.Skip("the detector cannot work in a limited address space")
	}
	const flags = " --keys text --capacity 100k --rate 1e-9 --kind counting"
	lines := numbered(0, 110000)
	for _, args := range []string{"dedup" + flags, dedup, "add state", "build state" + flags} {
		t.Run(args, func(t *testing.T) {
			s := newShell(t)
			s.ok("build state"+flags, "a\n")
			before := s.read("state")
			cmd, in := s.startOnFIFO(args)
			limit := uint64(memoryOf(cmd, "VmSize"))<<10 + 90<<20 // the library leaves 96 MiB for Go
			require.NoError(t, unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit}, nil))
			_, _ = io.WriteString(in, lines) // it stops reading before the end
			require.True(t, strings.HasPrefix(lines, s.expect(cmd, 2, "cannot grow")))
			require.True(t, before == s.read("state"))
		})
	}
}

// startOnFIFO returns once a command has its filter, and has opened its input.
func (s shell) startOnFIFO(args string) (*exec.Cmd, io.Writer) {
	require.NoError(s, unix.Mkfifo(s.path("fifo"), 0o600))
	cmd := s.command(args+" fifo", "")
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1", "MALLOC_ARENA_MAX=1") // so that its threads take little address space
	require.NoError(s, cmd.Start())
	in := must(os.OpenFile(s.path("fifo"), os.O_WRONLY, 0))
	s.Cleanup(func() { _ = in.Close() })
	return cmd, in
}

// A program that uses the library may go on adding keys to a file that cannot grow.
func TestAStateWhoseRateIsSpoiledIsAnError(t *testing.T) {
	if path := os.Getenv("OHBF_TEST_SPOIL"); path != "" {
		f := must(ohbf.Open(path, ohbf.Shared()))
		size := uint64(must(os.Stat(path)).Size())
		require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}))
		for i := range uint64(50000) {
			f.AddUint64(i)
		}
		require.ErrorIs(t, f.Err(), ohbf.ErrCannotGrow)
		return
	}
	s := newShell(t)
	s.ok(dedup+" --kind growing --capacity 1000 --rate 1e-4", "")
	spoiler := s.command("-test.run=^"+t.Name()+"$", "")
	spoiler.Env = append(spoiler.Env, "OHBF_TEST_MAIN=", "OHBF_TEST_SPOIL=state")
	s.expect(spoiler, 0, "")

	require.Contains(t, s.ok("info state", ""), "its rate is spoiled")
	require.Empty(t, s.fails(dedup, "new\n", "no new stage can lower that"))
	s.fails("add state", "new\n", "no new stage can lower that")
}

func TestCheckStopsAtAStageThatItCannotReach(t *testing.T) {
	for _, flags := range []string{"", "-v", "-q", "-c"} {
		t.Run(flags, func(t *testing.T) {
			s := newShell(t)
			s.ok(dedup+" --capacity 1000", "")
			end := int64(len(s.read("state")))
			cmd, in := s.startOnFIFO("check state " + flags)
			s.ok(dedup, numbered(0, 1500))
			state := must(os.OpenFile(s.path("state"), os.O_WRONLY, 0))
			defer state.Close()
			must(state.WriteAt(make([]byte, 4096), end)) // over the header of the new stage
			must(io.WriteString(in, "absent\n"))
			require.Empty(t, s.expect(cmd, 2, "ohbf: state: "))
		})
	}
}

func TestWhereNoFileCanBeLiveTheStateIsSaved(t *testing.T) {
	s := newShell(t)
	runtime.LockOSThread() // only this thread and its children see the mount, and it ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		t.Skip("this user cannot mount a file system:", err)
	}
	require.NoError(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	require.NoError(t, unix.Mount("ramfs", s.dir, "ramfs", 0, "")) // which lacks fallocate
	t.Cleanup(func() { require.NoError(t, unix.Unmount(s.dir, unix.MNT_DETACH)) })
	require.Equal(t, "a\n", s.together(dedup+" --capacity 100", "a\n", "a\n", "a\n"))
	require.Equal(t, "b\n", s.ok(dedup, "a\nb\n"))
	require.Subset(t, s.json("info state", 0, ""), map[string]any{"shared": false})
	require.Len(t, must(os.ReadDir(s.dir)), 1)
}
