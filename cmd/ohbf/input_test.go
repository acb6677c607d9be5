package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(text))
}

func TestListsAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	s := newShell(t)
	const clean = "alice\nZoë 😀\nbob\n"
	const cleanInBzip2 = "\x31\x41\x59\x26\x53\x59\x4c\x93\x97\xcf\x00\x00\x02\xd3\x74\x80\x10\x40\x00\x00\x10\x3a\x24\xc0\x00\x00\x40\x80\x08\x08" +
		"\x00\x40\x00\x20\x00\x31\x4c\x00\x13\x42\x80\x0f\x6a\x9a\x7a\x99\xc2\x8b\xc8\xa2\x41\xb3\xb0\xd8\xfe\x2e\xe4\x8a\x70\xa1\x20\x99\x27\x2f\x9e"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	s.write("clean", clean)
	s.ok("build clean.ohbf clean", "")
	for name, text := range map[string]string{
		"CRLF":            crlf,
		"lone CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"mixed endings":   "alice\r\r\nZoë 😀\rbob\n",
		"BOM":             "\ufeff" + crlf,
		"joined files":    "\ufeffalice\n\ufeff\ufeffZoë 😀\nbob\n",
		"blank lines":     "\nalice\n\n \t\nZoë 😀\r\n\r\nbob\n\n",
		"no last newline": strings.TrimSpace(clean),
		"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM, crlf),
		"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM, clean),
		"UTF-32":          must(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(clean)),
		"gzip":            gzipped(clean),
		"UTF-16 in gzip":  gzipped(utf16(unicode.LittleEndian, unicode.UseBOM, crlf)),
		"BOM in zstd":     zstded("\ufeff" + crlf),
		"gzip in zstd":    zstded(gzipped(clean)),
		"joined gzip":     gzipped(clean[:3]) + gzipped("") + gzipped(clean[3:]),
		"joined zstd":     zstded(clean[:3]) + zstded(clean[3:]),
		"another skip":    "\x5f\x2a\x4d\x18\x00\x00\x00\x00" + zstded(clean),
		"bzip2 -1":        "BZh1" + cleanInBzip2,
		"bzip2 -9":        "BZh9" + cleanInBzip2,
		"joined bzip2":    "BZh5\x17rE8P\x90\x00\x00\x00\x00BZh5" + cleanInBzip2,
		"pzstd":           "\x50\x2a\x4d\x18\x04\x00\x00\x00size" + zstded(clean),
	} {
		s.write("list", text)
		s.ok("build list.ohbf list", "")
		require.Equal(t, s.read("clean.ohbf"), s.read("list.ohbf"), name)
		require.Equal(t, clean, s.ok("check clean.ohbf", text), name)
	}
}

func TestLinesKeepTheirBytes(t *testing.T) {
	s := newShell(t)
	long := strings.Repeat("x", 5<<20)
	for text, want := range map[string]string{
		"":                                "",
		"a\nb\na\n":                       "a\nb\n",
		"a\n a\na \na":                    "a\n a\na \n",
		"a\x00b\na\x00c\n\xff\n\xff\n":    "a\x00b\na\x00c\n\xff\n",
		"\xff\n\xef\xbb\n\x1f\n(":         "\xff\n\xef\xbb\n\x1f\n(\n",
		long + "\n" + long + "y\n" + long: long + "\n" + long + "y\n",

		numbered(0, 50000) + numbered(9, 60000): numbered(0, 60000),
	} {
		require.True(t, want == s.ok("dedup", text), "%.40q", text)
	}
}

func TestFilesDoNotRunIntoEachOther(t *testing.T) {
	s := newShell(t)
	s.write("1", "a\nb")
	s.write("2", gzipped("c\nd"))
	require.Equal(t, "a\nb\nx\nc\nd\n", s.ok("dedup 1 - 2 1", "x"))
}

func TestWhatIsNotLinesIsNamed(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "a\n")
	saved := s.read("f")
	for text, message := range map[string]string{
		utf16(unicode.LittleEndian, unicode.IgnoreBOM, "a\nb\n"): "list:1: the line starts or ends with a NUL",
		utf16(unicode.BigEndian, unicode.IgnoreBOM, "a\nb\n"):    "UTF-16 without a byte-order mark",

		"a\x00b\x00":                           "NUL",
		saved:                                  "list: this is a filter",
		"PK\x03\x04...":                        "spreadsheet",
		"7z\xbc\xaf\x27\x1c...":                "a 7z archive",
		"\xd0\xcf\x11\xe0...":                  "an .xls file",
		"BZh31AY&SY":                           "cut short",
		"\xfd7zXZ\x00...":                      "xz -dc",
		gzipped("a\n")[:14]:                    "list: the compressed data is cut short",
		gzipped("a\n") + "more lines\n":        "something else after it",
		zstded("a\n") + "more lines\n":         "something else after it",
		"\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00": "zstd -dc --long=31", // a window of 2 GiB
	} {
		s.write("list", text)
		s.fails("add f list", "", message)
		require.Equal(t, saved, s.read("f"))
	}
}

func TestCompressedDataThatIsCutAnywhereIsAnError(t *testing.T) {
	for _, pack := range []func(string) string{gzipped, zstded} {
		first := pack(numbered(0, 20))
		both := first + pack(numbered(20, 40))
		for length := 4; length < len(both); length++ {
			text, err := unpack(iotest.OneByteReader(strings.NewReader(both[:length])))
			if err == nil {
				_, err = io.ReadAll(text)
			}
			require.Equal(t, length == len(first), err == nil, "%d bytes of %d: %v", length, len(both), err)
		}
	}
}

// endless is input with no end.
type endless byte

func (e endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(e)
	}
	return len(buffer), nil
}

func TestALineOrARowPastTheLimitIsRefused(t *testing.T) {
	s := newShell(t)
	longest := strings.Repeat("x", maxLine) + "\n"
	require.Len(t, s.ok("dedup", longest), len(longest))
	s.fails("dedup", "x"+longest, "standard input:1: the line is longer than the limit of 16 MiB")

	cmd := s.command("dedup", "")
	cmd.Stdin = io.MultiReader(strings.NewReader("a\n"), endless('x'))
	require.Equal(t, "a\n", s.expect(cmd, 2, "standard input:2: the line is longer"))

	lines := strings.Repeat(strings.Repeat("x", 999)+"\n", maxLine/1000+1)
	s.fails("dedup --column 1", "a\n\"b\n"+lines, "standard input:2: the row is longer")
}

func TestLineNumbersCountEveryKindOfEnding(t *testing.T) {
	s := newShell(t)
	// The first read ends between a CR and its LF.
	s.write("list", strings.Repeat(" ", readSize-1)+"\r\n1\r\n\n2\r3\nfour\n")
	require.Equal(t, "1\n2\n3\n", s.fails("dedup --keys int list", "", `list:6: "four"`))
	s.fails("dedup --keys int", strings.Repeat("10\r\n", 100000)+"x", "standard input:100001:")
}

func TestEachLineIsPrintedAsItArrives(t *testing.T) {
	s := newShell(t)
	s.ok("build f", "z\n")
	for _, args := range []string{"dedup", "check -v f", "dedup --column 1", "dedup --rows", "dedup --state state"} {
		_, in, out := s.start(args)
		s.converse(in, out, "(\n", "(\n", "b\r\nha", "b\n", "lf\r", "half\n")
	}
}

func TestMessagesHaveNoControlCharacters(t *testing.T) {
	s := newShell(t)
	const control = "\x1b]0;title\a\x9b\u202e"
	s.ok("build f", "a\n")
	for _, args := range []string{"dedup --keys int", "dedup --column x", "dedup --column x%s", "check f no%s", "info %s", "%s", "dedup --%s", "plan --rate %s"} {
		cmd := s.command(strings.ReplaceAll(args, "%s", control), control+"\n")
		s.expect(cmd, 2, `\x1b]0;title\a`)
		// Windows turns an argument's invalid byte into U+FFFD, which a terminal only shows.
		message := strings.ReplaceAll(fmt.Sprint(cmd.Stderr), "\ufffd", "")
		require.Regexp(t, `^ohbf: [ -~]*\n$`, message)
	}
}

func TestLikelyMistakesGetAWarning(t *testing.T) {
	s := newShell(t)
	s.write("users.csv", "id,name\n")
	s.run("build f users.csv", "", 0, "--column chooses one column")
	s.run("build f", "a\nb \n", 0, `standard input:2: the spaces around "b " are part of the key`)
	s.run("build f", "a\nZo\xeb\n", 0, `standard input:2: "Zo\xeb" is not UTF-8`)
	s.run("dedup --column 1", "Zo\xeb,1\n", 0, "is not UTF-8")
	s.run("build f", "", 0, "f is empty")
}
