package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// A program that follows the manual finds the command's keys. Saved filters depend on all of this.
func TestTheLibraryFindsTheSameKeys(t *testing.T) {
	s := newShell(t)
	digest := sha256.Sum256([]byte("a"))
	integer := func(n uint64) string { return string(binary.LittleEndian.AppendUint64(nil, n)) }
	for format, keys := range map[string]map[string]string{
		"text":  {"Zoë": "Zoë", "5": "5", "\xff": "\xff"},
		"lower": {" Alice@X\t": "alice@x", "ZOË": "zoë", "ΟΔΟΣ": "οδος", "İ": "i\u0307", "A\xffB": "a\xffb"},
		"hex": {
			"00fF": "\x00\xff", " 0xAB ": "\xab",
			"00112233-4455-6677-8899-AABBCCDDEE00":  "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\x00",
			fmt.Sprintf("%x  a file", digest):       string(digest[:]),
			fmt.Sprintf("\\%X *a\\nb", digest[:16]): string(digest[:16]),
		},
		"int": {
			"5": integer(5), "+6": integer(6), " 010 ": integer(10), "-2": integer(math.MaxUint64 - 1),
			"18446744073709551615": integer(math.MaxUint64), "-9223372036854775808": integer(1 << 63),
		},
	} {
		var lines string
		for line := range keys {
			lines += line + "\n"
		}
		warning := map[string]string{"text": "not UTF-8", "lower": "not UTF-8"}[format]
		s.run("build f --keys "+format, lines, 0, warning)
		f := s.load("f")
		require.Equal(t, format, f.KeyFormat().String())
		for line, key := range keys {
			found := make([]bool, 1)
			f.ContainsMany(ohbf.RawKeys(ohbf.StringKeys([]string{key})), found)
			require.True(t, found[0] && f.ContainsString(line), "%s %q", format, line)
		}
		require.Equal(t, format == "int", f.ContainsUint64(5))
		require.Equal(t, lines, s.run("check f", lines, 0, warning))
	}
}

func TestCheckNeedsNoFlagAndRefusesAnother(t *testing.T) {
	s := newShell(t)
	digest := fmt.Sprintf("%x\n", sha256.Sum256(nil))
	s.ok("build --keys hex f", strings.ToUpper(digest))
	require.Equal(t, digest, s.ok("check f", digest))
	s.ok("add f", "AB\n")
	require.Equal(t, "ab\n", s.ok("check --keys hex f", "ab\n"))
	s.fails("check --keys text f", digest, "f was made with --keys hex")
	s.ok("build f", "7\n")
	s.fails("check --keys int f", "7\n", "f was made with --keys text")
	require.Equal(t, "Ab\n", s.ok("dedup --keys lower", "Ab\naB\n"))
}

func TestABadKeyNamesItsLineAndChangesNothing(t *testing.T) {
	s := newShell(t)
	for format, bad := range map[string]map[string]string{
		"hex": {"abc": "odd number", "ab cd": "not hex", "0x": "not hex", "SHA256 (a) = ab": "not hex"},
		"int": {
			"1.0": "floating-point", "1e3": "not an integer", "1,000": "not an integer", "1_000": "not an integer", "+-1": "not an integer",
			"-": "not an integer", "18446744073709551616": "64 bits", "-9223372036854775809": "64 bits",
		},
	} {
		s.ok("build f --keys "+format, "10\n")
		saved := s.read("f")
		for line, message := range bad {
			s.write("list", "20\n"+line+"\n")
			s.fails("add f list", "", fmt.Sprintf("list:2: %q", line))
			s.fails("build f list --keys "+format, "", message)
			require.Equal(t, saved, s.read("f"))
		}
	}
}

func TestFiltersFromTheLibrary(t *testing.T) {
	s := newShell(t)
	for _, metadata := range []string{"", "\xffits own", `{"keys":"emails"}`, `["ohbf.keys"]`, `{"day":3,"ohbf.keys":"lower"}`} {
		f := must(ohbf.New(100, 1e-6, ohbf.WithMetadata([]byte(metadata))))
		f.AddString("a")
		s.save("f", f)
		s.ok("add f", "b\n")
		require.Equal(t, "a\nb\n", s.ok("check f", "a\nb\nc\n"))
		s.ok("merge -f g f f", "")
		require.Equal(t, metadata, string(s.load("g").Metadata()))
	}
	require.Equal(t, "A\n", s.ok("check f", "A\n"))

	f := must(ohbf.New(100, 1e-6))
	f.AddUint64(7)
	s.save("f", f)
	require.Equal(t, "7\n", s.ok("check --keys int f", "7\n8\n"))
	s.fails("check --keys words:3 --threshold 1 f", "7\n", "f was made with --keys text")

	f = must(ohbf.New(100, 1e-6, ohbf.WithKeyFormat(ohbf.Lower)))
	f.AddString("Zoë")
	s.save("f", f)
	require.Equal(t, "ZOË\n", s.ok("check f", "ZOË\nZoe\n"))

	s.save("f", must(ohbf.New(100, 0.01, ohbf.WithMetadata([]byte(`{"ohbf.keys":"base64"}`)))))
	s.fails("check f", "a\n", `"base64", which this version does not know`)

	s.save("f", must(ohbf.New(100, 0.01, ohbf.WithHash(ohbf.External))))
	s.fails("add f", "a\n", "external hash")
	s.ok("merge -f g f f", "")
	require.Contains(t, s.ok("info g", ""), "external")
}

func TestSeveralColumnsMakeTheLibrarysRow(t *testing.T) {
	s := newShell(t)
	const table = "a,b\n1,x\n2,x\n1,y\n1x,\n,1x\n"
	require.Equal(t, table, s.ok("dedup --column a --column b", table+"1,x\n\"1x\",\"\"\n"))
	s.ok("build --column a --column 2 f", table)
	f := s.load("f")
	require.True(t, f.Contains(ohbf.AppendRow(nil, []byte("2"), []byte("x"))) && f.Contains(ohbf.AppendRow(nil, []byte("1x"), nil)))
	require.Equal(t, "b,a\nx,2\n", s.ok("check --column a --column b f", "b,a\nx,2\ny,2\n"))
	for _, command := range []string{"check f", "add f", "dedup --state f"} {
		s.fails(command+" --column a", table, "f has keys of 2 columns, and the flags give 1 column")
	}

	s.ok("build --keys int --column 1 --column 2 g", "1,2\n")
	require.True(t, s.load("g").Contains(ohbf.AppendRow(nil, []byte("\x01\x00\x00\x00\x00\x00\x00\x00"), []byte("\x02\x00\x00\x00\x00\x00\x00\x00"))))
	s.ok("build g", "a\n")
	s.fails("check --column a --column b g", table, "g has keys of 1 column")
	s.ok("build --capacity 10 --column a --column b f", "a,b\n1,2\n")
	s.ok("build --capacity 10 g", "a\n")
	s.fails("merge h f g", "", "one has keys of 2 columns, and the other of 1 column")
}
