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
	for _, flags := range []string{"", "--keys lower", "--keys hex"} {
		for _, line := range []string{listed[0], listed[1], listed[2], listed[len(listed)-1]} {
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

	s.run("build --capacity 1000 f", "", 0, "empty")
	s.ok("add f", list)
	require.Equal(t, asked, s.ok("check f", asked))
}

func TestTheLibraryFindsDigestsAsTheListSpellsThem(t *testing.T) {
	s := newShell(t)
	for _, digest := range []string{digestOf("a", 32), strings.ToUpper(digestOf("a", 40))} {
		s.ok("build f", digest+"\n")
		require.True(t, s.load("f").ContainsString(digest))
	}
	require.Equal(t, `{"ohbf.capitals":true,"ohbf.digests":[40],"ohbf.keys":"text"}`, string(s.load("f").Metadata()))
}

func TestTextStaysText(t *testing.T) {
	s := newShell(t)
	digest := digestOf("a", 32)
	lines := digest + "  one\n" + digest + "  two\n" + strings.ToUpper(digest) + "\n"
	require.Equal(t, lines, s.ok("dedup", lines))
	for flags, list := range map[string]string{"--keys text": lines, "": numbered(0, 2*digestPatience) + lines} {
		s.ok("build f "+flags, list)
		require.Equal(t, `{"ohbf.keys":"text"}`, string(s.load("f").Metadata()))
		require.Equal(t, lines, s.ok("check --keys text f", lines+digest+"\n"))
	}
	s.run("check f", digest+"  three\n", 1, "the filter holds text")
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
	s.save("f", must(ohbf.New(100, 0.01, ohbf.WithMetadata([]byte(`{"id":18446744073709551615,"ohbf.keys":"hex","ohbf.digests":[32]}`)))))
	s.ok("add f", digestOf("a", 64)+"\n")
	require.Equal(t, `{"id":18446744073709551615,"ohbf.digests":[32,64],"ohbf.keys":"hex"}`, string(s.load("f").Metadata()))
}

func TestFiltersThatSpellDigestsDifferentlyDoNotMerge(t *testing.T) {
	s := newShell(t)
	digest := digestOf("a", 32) + "\n"
	s.ok("build --capacity 10 small", digest)
	s.ok("build --capacity 10 capitals", strings.ToUpper(digest))
	s.ok("build --capacity 10 --keys text text", strings.ToUpper(digest))
	s.fails("merge out small capitals", "", "build both with --keys hex")
	s.fails("merge out small text", "", "build both with --keys hex")
}
