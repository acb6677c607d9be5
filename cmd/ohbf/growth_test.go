package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

func TestDedupPrintsEveryLineHoweverManyThereAre(t *testing.T) {
	s := newShell(t)
	lines := numbered(0, 15000)
	for i, flags := range []string{"", "--ttl 24h", "--kind counting", "--strict --ttl 24h", "--kind growing --ttl 24h", "--strict --kind counting"} {
		args := "dedup --capacity 1000 " + flags
		require.True(t, lines == s.ok(args, lines+lines), flags)
		state := fmt.Sprint(" --state ", i)
		require.True(t, lines == s.ok(args+state, lines[:len(numbered(0, 5000))])+s.ok(args+state, lines), flags)
	}
}

func TestFlagsChooseTheGrowth(t *testing.T) {
	s := newShell(t)
	for flags, want := range map[string]string{
		"":                         "plain default",
		"--ttl 1h":                 "expiring default",
		"--strict":                 "growing strict",
		"--kind growing":           "growing strict",
		"--kind growing --ttl 1h":  "expiring strict",
		"--kind counting --strict": "counting strict",
	} {
		s.ok("build --capacity 1000 f "+flags, numbered(0, 5000))
		s.ok("add f", numbered(5000, 10000))
		info := s.json("info f", 0, "")
		require.Equal(t, want, fmt.Sprint(info["kind"], " ", info["growth"]))
		require.Greater(t, info["stages"], 1.0)
		require.Less(t, info["current_fp_rate"], 0.015)
		require.Equal(t, "10000\n", s.ok("check -c f", numbered(0, 10000)))
	}
	require.Regexp(t, `growth +(default|strict): it grows(?s:.*), in \d stages(?s:.*)state +ok`, s.ok("info f", ""))
	s.fails("build --fixed f", "a\n", "--fixed needs --capacity")
	s.fails("dedup --fixed", "a\n", "--fixed needs --capacity")
	s.fails("dedup --fixed --strict --capacity 1", "a\n", "[fixed strict] were all set")
	s.fails("dedup --fixed --kind growing --capacity 1", "a\n", "cannot be both")
}

func TestAFixedFilterKeepsItsSizeAndSaysWhenItsRateIsSpoiled(t *testing.T) {
	s := newShell(t)
	s.ok("build --fixed --capacity 100 f", strings.Repeat("a\n", 200))
	size := len(s.read("f"))
	s.run("add f", numbered(0, 400), 0, "f is overfull")
	require.Len(t, s.read("f"), size)
	s.run("check f", "line 1\n", 0, "f is overfull")
	require.Subset(t, s.json("info f", 0, ""), map[string]any{"growth": "fixed", "stages": 1.0, "overfull": true})
	require.Contains(t, s.ok("info f", ""), "its rate is spoiled")
	s.run("dedup --fixed --capacity 100", numbered(0, 400), 0, "the filter is overfull")
	for capacity := 1; capacity < 10; capacity++ { // whose rates scatter widely
		s.ok(fmt.Sprint("build f --layout partitioned --capacity ", capacity), numbered(0, capacity))
	}
}

func TestMergingPastTheCapacityNamesTheCapacityNeeded(t *testing.T) {
	s := newShell(t)
	s.ok("build --capacity 10000 a", numbered(0, 10000))
	s.ok("build --capacity 10000 b", numbered(10000, 20000))
	cmd := s.command("merge both a b", "")
	s.expect(cmd, 2, "cannot merge a with b")
	require.Regexp(t, `a capacity of about (19\d\d\d|20000)\b.*--fixed`, cmd.Stderr)
	require.NoFileExists(t, s.path("both"))

	s.ok("merge --fixed both a b", "")
	require.Equal(t, "20000\n", s.run("check -c both", numbered(0, 20000), 0, "overfull"))
	require.Equal(t, ohbf.GrowthFixed, s.load("both").Growth())
}

func TestFiltersThatHaveGrownMerge(t *testing.T) {
	s := newShell(t)
	s.ok("build --capacity 1000 grown", numbered(0, 1500))
	s.ok("build --capacity 1000 small", "a\n")
	s.ok("merge all grown", "")
	s.ok("merge all small grown", "")
	require.Equal(t, "1501\n", s.ok("check -c all", numbered(0, 1500)+"a\n"))
	s.fails("merge all grown", "", "all has keys that the union lacks")
}

// fromLastRelease copies a file in which release 0.1.1 put numbered(0, 50), with a capacity of 1,000.
func (s shell) fromLastRelease(name string) {
	s.write(name, string(must(os.ReadFile("testdata/0.1.1/"+name+".ohbf"))))
}

func TestSavedFiltersOfTheLastReleaseGoOnAndGrow(t *testing.T) {
	s := newShell(t)
	for _, name := range []string{"plain-saved", "growing-saved"} {
		s.fromLastRelease(name)
		require.Equal(t, "50\n", s.ok("check -c "+name, numbered(0, 100)))
		s.ok("add "+name, numbered(50, 3000))
		require.True(t, numbered(3000, 9000) == s.ok("dedup --state "+name, numbered(0, 9000)))
	}
}

func TestLiveStatesOfTheLastReleaseGoOnAndLeadToANewFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has live files")
	}
	s := newShell(t)
	for _, name := range []string{"plain-live", "growing-live"} {
		s.fromLastRelease(name)
		require.Equal(t, numbered(50, 100), s.ok("dedup --state "+name, numbered(0, 100)))
		require.Contains(t, s.ok("info "+name, ""), "ohbf merge --live NEW OLD")

		printed := s.fails("dedup --state "+name, numbered(0, 2000), "ohbf merge --live NEW OLD")
		require.Equal(t, numbered(100, 2000)[:len(printed)], printed)
		s.fails("dedup --state "+name, "line 1\n", "cannot grow")

		s.ok("merge --live new-"+name+" "+name, "")
		rest := s.ok("dedup --state new-"+name, numbered(0, 9000))
		require.True(t, strings.HasSuffix(numbered(1000, 9000), rest) && len(printed+rest) >= len(numbered(100, 9000)))
		require.Subset(t, s.json("info new-"+name, 0, ""), map[string]any{"shared": true, "overfull": false})
		s.fails("merge --live new-"+name+" "+name, "", "--live makes only a new file")
	}
}
