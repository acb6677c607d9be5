package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// withEachState runs a test with a live state, which dedup makes here, and with a saved
// one, which it makes on other systems.
func withEachState(t *testing.T, test func(s shell, saved bool)) {
	t.Parallel()
	t.Run("live", func(t *testing.T) { test(newShell(t), false) })
	t.Run("saved", func(t *testing.T) {
		s := newShell(t)
		s.save("state", must(newDedupFilter("state", design{capacity: 200000}, keyRecord{Columns: 1})).Filter)
		test(s, true)
	})
}

const dedup = "dedup --state state"

func TestStateOutlivesARunAndAMissingFile(t *testing.T) {
	withEachState(t, func(s shell, saved bool) {
		s.write("lines", "a\nb")
		require.Equal(s, "a\nb\nc\n", s.fails(dedup+" lines - absent", "c\na\nc\n", "absent"))
		require.Equal(s, "d\n", s.ok(dedup, "a\nb\nc\nd\n"))
		require.Empty(s, s.run(dedup+" --rate 0.01", "d\n", 0, "--rate has no effect"))
		s.ok(dedup+" --rate 1e-9", "")
		s.fails(dedup+" --ttl 1h", "e\n", "made without --ttl")
		s.fails(dedup+" --keys lower", "e\n", "made with --keys text")
		require.Equal(s, "d\n", s.ok("check state", "d\ne\n"))
		require.Equal(s, !saved, must(isLive(s.path("state"))))
		require.Len(s, must(os.ReadDir(s.dir)), 2)
	})
}

func TestBadStateStopsTheRunAndIsKept(t *testing.T) {
	withEachState(t, func(s shell, saved bool) {
		require.Empty(s, s.fails("dedup --state no/state", "a\n", "no such file"))
		s.ok(dedup, "a\n")
		whole := s.read("state")
		flipped := func(i int) string { return whole[:i] + string([]byte{whole[i] ^ 1}) + whole[i+1:] }
		damage := []string{flipped(40), whole[:100], whole[:len(whole)/2], ""}
		if saved { // the bits of a live file have no checksum
			damage = append(damage, flipped(len(whole)/2))
		}
		for _, damaged := range damage {
			s.write("state", damaged)
			require.Empty(s, s.fails(dedup, "b\n", "restore the state"))
			require.True(s, damaged == s.read("state"))
		}
	})
}

func TestFailedWriteLosesNoLine(t *testing.T) {
	withEachState(t, func(s shell, _ bool) {
		s.ok(dedup, "a\n")
		cmd, full := s.command(dedup, "b\n"), must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
		defer full.Close()
		cmd.Stdout = full
		s.expect(cmd, 2, "no space left")

		cmd = s.command(dedup, "c\n")
		cmd.Stdout = closedPipe(s)
		s.expect(cmd, -1, "") // by SIGPIPE, like other filters

		require.Equal(s, "b\nc\n", s.ok(dedup, "a\nb\nc\n"))
	})
}

func TestSlowPipeThenSignal(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			withEachState(t, func(s shell, _ bool) {
				cmd, in, out := s.start(dedup)
				s.converse(in, out, "a\nha", "a\n", "lf\na\ncut", "half\n")
				require.NoError(s, cmd.Process.Signal(signal))
				s.expect(cmd, 130, "")
				require.Equal(s, "cut\n", s.ok(dedup, "a\nhalf\ncut\n"))
			})
		})
	}
}

// stall starts a run on more lines than its output, which nobody reads, can take.
func (s shell) stall() (process *os.Process, lines string, finish func(status int) string) {
	lines = numbered(0, 90000)
	s.write("lines", lines)
	cmd, _, out := s.start(dedup + " lines")
	must(out.Peek(1))
	return cmd.Process, lines, func(status int) string {
		printed := must(io.ReadAll(out))
		s.expect(cmd, status, "")
		return string(printed)
	}
}

func TestInterruptDuringAWrite(t *testing.T) {
	withEachState(t, func(s shell, _ bool) {
		process, lines, finish := s.stall()
		require.NoError(s, process.Signal(os.Interrupt))
		require.True(s, lines == finish(130)+s.ok(dedup, lines))
	})
}

func TestKillDuringAWriteLosesNoLine(t *testing.T) {
	withEachState(t, func(s shell, saved bool) {
		process, lines, finish := s.stall()
		require.NoError(s, process.Kill())
		first, second := finish(-1), s.ok(dedup, lines)
		require.True(s, strings.HasPrefix(lines, first) && strings.HasSuffix(lines, second))
		repeated := len(first) + len(second) - len(lines)
		require.GreaterOrEqual(s, repeated, 0)
		if !saved {
			require.LessOrEqual(s, repeated, pipeRoom)
		}
	})
}

func TestRunsAtOncePrintEachLineOnce(t *testing.T) {
	withEachState(t, func(s shell, _ bool) {
		lines := numbered(0, 20000)
		printed := s.together(dedup, lines, lines, lines, lines)
		require.True(s, slices.Equal(slices.Sorted(strings.Lines(lines)), slices.Sorted(strings.Lines(printed))))
	})
}

func TestAnIdleOrStalledRunHoldsUpNoOther(t *testing.T) {
	s := newShell(t)
	_, in, out := s.start(dedup)
	s.converse(in, out, "a\n", "a\n")
	_, lines, finish := s.stall()
	require.Equal(t, "b\nline 89999\n", s.ok(dedup, "a\nb\nline 89999\n"))
	s.converse(in, out, "b\nc\n", "c\n")
	require.True(t, lines == finish(0)+"line 89999\n")
}

func TestOverfullState(t *testing.T) {
	s := newShell(t)
	for _, rate := range []string{"0.1", "0.01", "0.0055", "1e-9"} {
		args := fmt.Sprint("dedup --fixed --capacity 1000 --rate ", rate, " --state ", rate)
		s.ok(args, numbered(0, 1000))
		s.run(args, numbered(1000, 2000), 0, "overfull")
		s.run(args, "", 0, "overfull")
	}
}

func TestLinesExpire(t *testing.T) {
	s := newShell(t)
	require.Equal(t, "a\n", s.ok("dedup --capacity 100 --ttl 1h --state long", "a\na\n"))
	require.Equal(t, "a\n", s.ok("dedup --capacity 100 --ttl 20ms --state short", "a\n"))
	_, in, out := s.start("dedup --capacity 100 --ttl 20ms")
	s.converse(in, out, "a\n", "a\n")
	time.Sleep(50 * time.Millisecond)
	s.converse(in, out, "a\n", "a\n")
	require.Equal(t, "a\n", s.ok("dedup --state short", "a\n"))
	require.Empty(t, s.ok("dedup --state long", "a\n"))
	s.fails("dedup --state long --ttl 2h", "", "made with --ttl 1h")
}
