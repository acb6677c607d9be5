package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// digestOf returns as many hex digits as a digest has.
func digestOf(name string, digits int) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(name)))[:digits]
}

// digestLines returns the lines in which programs print a file's digest.
func digestLines(digest string) (lines []string) {
	for _, form := range []string{"%s", "%s  name", "%s *name", "%s name", "%s\tname", `\%s  a\nb`, "%s:12", " %s ",
		"SHA256 (a (1) = b) = %s", "SHA2-256(name)= %s", `\SHA256 (a\nb) = %s`} {
		lines = append(lines, fmt.Sprintf(form+"\n", digest), fmt.Sprintf(form+"\n", strings.ToUpper(digest)))
	}
	return lines
}

func TestDigestsAreFoundInEveryFormWithNoFlag(t *testing.T) {
	s := newShell(t)
	listed, other := digestLines(digestOf("a", 64)), digestLines(digestOf("b", 64))
	for _, flags := range []string{"", "--keys hex"} {
		for _, line := range []string{listed[0], listed[1], listed[2], listed[14], listed[len(listed)-1]} {
			s.write("list", line)
			s.ok("build f list "+flags, "")
			require.Equal(t, strings.Join(listed, ""), s.ok("check f", strings.Join(append(other, listed...), "")), flags)
		}
	}
}

func TestAListOfDigestsMayStartWithOtherLines(t *testing.T) {
	s := newShell(t)
	a, b := digestOf("a", 64), digestOf("b", 64)
	list := "# Bad files\nsha256\n" + a + "\n" + strings.ToUpper(b) + "\nExample.com\n"
	s.ok("build f", list)
	asked := a + "  one\n" + b + "  two\nExample.com\n"
	require.Equal(t, asked, s.ok("check f", asked+"example.com\n"))

	s.ok("build --column sha256 f", "name,sha256\none,"+strings.ToUpper(a)+"\n")
	require.Equal(t, a+"  one\n", s.ok("check f", asked))

	s.write("title", "sha256\n")
	s.write("list", a+"\n")
	s.ok("build f title list", "")
	require.Equal(t, a+"  one\nsha256\n", s.ok("check f", asked+"sha256\n"))
}

func TestTheLibraryFindsDigestsInEveryForm(t *testing.T) {
	s := newShell(t)
	digest := sha256.Sum256([]byte("a"))
	s.ok("build f", fmt.Sprintf("%X\n", digest))
	f := s.load("f")
	for _, line := range digestLines(digestOf("a", 64)) {
		require.True(t, f.ContainsString(strings.TrimSuffix(line, "\n")), line)
	}
	require.True(t, f.Contains(digest[:]))
	require.Equal(t, `{"ohbf.columns":1,"ohbf.digests":[64],"ohbf.mixed":true}`, string(f.Metadata()))
}

func TestTextStaysText(t *testing.T) {
	s := newShell(t)
	digest := digestOf("a", 32)
	lines := digest + "  one\n" + digest + "  two\n" + strings.ToUpper(digest) + "\n"
	require.Equal(t, lines, s.ok("dedup", lines))
	for flags, list := range map[string]string{"--keys text": lines, "": numbered(0, 2*sampleKeys) + lines} {
		s.ok("build f "+flags, list)
		require.Equal(t, ohbf.Text, s.load("f").KeyFormat())
		require.Equal(t, lines, s.ok("check --keys text f", lines+digest+"\n"))
	}
	s.run("check f", digest+"  three\n", 1, "the filter holds text")
	for _, list := range []string{"dead\nbeef\n" + digest + "\n", "00112233-4455-6677-8899-aabbccddee00\n", "0x" + digest + "\n"} {
		s.ok("build f", list)
		require.Equal(t, ohbf.Text, s.load("f").KeyFormat(), list)
	}
}

func TestADigestOfAnotherLengthIsAnError(t *testing.T) {
	s := newShell(t)
	md5, sha1 := digestOf("a", 32)+"\n", digestOf("a", 40)+"\n"
	const message = "standard input:1: this digest has 40 hex digits (like SHA-1), but the filter holds digests of 32 hex digits (like MD5)\n"
	for _, flags := range []string{"", " --keys hex"} {
		s.ok("build --kind counting --capacity 100 f"+flags, md5)
		for _, command := range []string{"check f", "check -v f", "remove f"} {
			require.Empty(t, s.fails(command, sha1, message))
		}
		s.fails("dedup --state f", sha1, "40 hex digits")

		s.ok("build --capacity 100 f"+flags, md5)
		s.ok("build --capacity 100 g"+flags, sha1)
		require.Equal(t, md5+sha1, s.ok("check -f f -f g", md5+sha1))
		s.ok("merge -f both f g", "")
		s.ok("add f", sha1)
		for _, name := range []string{"f", "both"} {
			require.Equal(t, md5+sha1, s.ok("check "+name, md5+sha1))
			require.Equal(t, []any{32.0, 40.0}, s.json("info "+name, 0, "")["digests"])
		}
	}
	s.ok("add f", "ab\n") // so its keys have any length
	s.run("check f", digestOf("a", 64)+"\n", 1, "")
}

func TestAddingDigestsKeepsOtherMetadata(t *testing.T) {
	s := newShell(t)
	s.save("f", must(ohbf.New(100, 0.01, ohbf.WithKeyFormat(ohbf.Hex), ohbf.WithMetadata([]byte(`{"id":18446744073709551615,"ohbf.columns":1,"ohbf.digests":[32]}`)))))
	s.ok("add f", digestOf("a", 64)+"\n")
	require.Equal(t, `{"id":18446744073709551615,"ohbf.columns":1,"ohbf.digests":[32,64]}`, string(s.load("f").Metadata()))
}

func TestDigestsMergeInEitherLetterCase(t *testing.T) {
	s := newShell(t)
	a, b := digestOf("a", 32)+"\n", digestOf("b", 32)+"\n"
	s.ok("build --capacity 10 --keys hex small", a)
	s.ok("build --capacity 10 capitals", strings.ToUpper(b)+"other\n")
	s.ok("merge out small capitals", "")
	require.Equal(t, a+b+"other\n", s.ok("check out", a+b+"other\n"))
	s.ok("build --capacity 10 --keys text text", a)
	s.fails("merge -f out small text", "", "one has --keys hex, and the other --keys text")
}
