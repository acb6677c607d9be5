package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

func TestScoresAndThresholds(t *testing.T) {
	s := newShell(t)
	s.ok("build --keys words:2 --rate 1e-9 f", "One, two; three FOUR five\n")
	const all, half, none, wordless = "one two three\n", "four five six\n", "three two\n", "-- * --\n"
	const asked = all + half + none + wordless
	require.Equal(t, "2\t2\t"+all+"1\t2\t"+half+"0\t1\t"+none+"0\t0\t"+wordless, s.ok("check --scores f", asked))
	require.Equal(t, all+half, s.ok("check --threshold 50% f", asked))
	require.Equal(t, "2\t2\t"+all, s.ok("check --scores --threshold 0.51 f", asked))
	require.Equal(t, none+wordless, s.ok("check -v --threshold 0.5 f", asked))
	require.Equal(t, "1\n", s.ok("check -c --threshold 1 f", asked))
	require.Equal(t, "present\ttotal\tid,text\n1\t2\t1,four five six\n0\t0\t2,\n", s.ok("check --scores --column text f", "id,text\n1,"+half+"2,\n"))

	present, total := s.load("f").OverlapString(half)
	require.Equal(t, []uint64{1, 2}, []uint64{present, total})
	require.Equal(t, "words:2", s.json("info f", 0, "")["keys"])

	s.ok("build --keys words:2 --rate 1e-9 g", half)
	require.Equal(t, all+half, s.ok("check --threshold 1 -f f -f g", asked))

	s.ok("build text", "a\n")
	require.Equal(t, "1\t1\ta\n0\t1\tb\n", s.ok("check --scores text", "a\nb\n"))
}

func TestWindowsNeedAThreshold(t *testing.T) {
	s := newShell(t)
	s.ok("build --keys words:2 f", "a b\n")
	for _, command := range []string{"check f", "check --scores -v f", "check --scores -c f", "dedup --keys words:2", "dedup --keys words:2 --state seen"} {
		require.Empty(t, s.fails(command, "a b\n", "0.8 is usual"))
	}
	s.fails("dedup --keys dna:31", "", "0.2 is usual")
	s.fails("check --threshold 0.04 f", "a b\n", "chance alone")
	s.fails("check --threshold 80 f", "a b\n", "at most 1")
	s.fails("dedup --threshold 0.8 --state seen", "a b\n", "--keys words:N")
	s.fails("build --keys words f", "", "words:13")
	require.NoFileExists(t, s.path("seen"))
}

func TestDedupDropsNearCopies(t *testing.T) {
	s := newShell(t)
	var corpus, kept, dropped strings.Builder
	for i := range 300 {
		var words []string
		for j := range 40 {
			words = append(words, fmt.Sprint("w", i, "x", j))
		}
		original := fmt.Sprintf("{\"text\":%q}\n", strings.Join(words, " "))
		words[39] = "changed"
		nearCopy := fmt.Sprintf("{\"text\":%q}\n", strings.ToUpper(strings.Join(words, "\n")))
		corpus.WriteString(original + "{}\n" + nearCopy)
		kept.WriteString(original + "{}\n")
		dropped.WriteString(nearCopy)
	}
	const dedup = "dedup --keys words:13 --field text --threshold 0.8 --capacity 1000"
	require.Equal(t, kept.String(), s.ok(dedup, gzipped(corpus.String())))
	require.Equal(t, dropped.String(), s.ok(dedup+" --repeated", corpus.String()))
	require.Equal(t, kept.String(), s.ok(dedup+" --state seen", corpus.String()))
	require.Equal(t, strings.Repeat("{}\n", 300), s.ok("dedup --field text --threshold 0.8 --state seen", corpus.String()))
}

func TestNoWindowSpansTwoFields(t *testing.T) {
	s := newShell(t)
	s.write("list", strings.Repeat(`{"q":"a b c","a":"d e"}`+"\n"+`{"q":"f g"}`+"\n", 500))
	s.ok("build --keys words:2 --field q --field a --rate 1e-9 f list", "")
	require.Equal(t, "4\t6\ta b c d e f g\n", s.ok("check --scores f", "a b c d e f g\n"))
	f := s.load("f")
	require.Equal(t, ohbf.Words(2), f.KeyFormat())
	require.Equal(t, []uint64{2000, 2000}, []uint64{f.Capacity(), f.Len()})
}
