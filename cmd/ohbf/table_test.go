package main

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const users = "id,email,note\n1,a@x,\n2,\"b,\"\"\n\nb@x\",5\" disk\n"

func TestTablesAsPeopleSaveThemGiveTheCleanFilter(t *testing.T) {
	s := newShell(t)
	s.write("clean", users)
	s.ok("build --column email clean.ohbf clean", "")
	clean := s.load("clean.ohbf")
	require.True(t, clean.Len() == 2 && clean.ContainsString("a@x") && clean.ContainsString("b,\"\n\nb@x"))

	const second = "\"b,\"\"\n\nb@x\""
	for name, c := range map[string]struct{ flags, text string }{
		"Excel's UTF-8":   {"", "\ufeff" + strings.ReplaceAll(users, "\n", "\r\n")},
		"Excel's Unicode": {"--delimiter tab", utf16(unicode.LittleEndian, unicode.UseBOM, "id\temail\r\n1\ta@x\r\n2\t"+second+"\r\n")},
		"lone CR":         {"", strings.ReplaceAll(users, "\n", "\r")},
		"titles":          {"", "sep=,\nUsers by email,,\n\n\"Exported\non Monday\"\n,,\n" + users},
		"empty rows":      {"", users + ",,\n\n , ,\n"},
		"ragged":          {"", "id,email,note\n1,a@x\n2," + second + ",,,\n"},
		"spaces":          {"", "id, email\n1, a@x \n2, " + second + " \n"},
		"all quoted":      {"", "\"id\",\"email\"\n\"1\",\"a@x\"\n\"2\"," + second},
		"joined":          {"", "id,email\n1,a@x\n\ufeffid,email\n2," + second + "\n"},
		"semicolons":      {"--delimiter ;", "id;email\n1,5;a@x\n2;" + second + "\n"},
		"wide delimiter":  {"--delimiter ¦", "id¦email\n1¦a@x\n2¦" + second + "\n"},
		"by number":       {"--column 2", strings.SplitN(users, "\n", 2)[1]},
	} {
		s.write("table", c.text)
		s.ok("build --column email table.ohbf table "+c.flags, "")
		require.Equal(t, s.read("clean.ohbf"), s.read("table.ohbf"), name)
	}
}

func TestWholeRowsArePrintedUnderOneHeader(t *testing.T) {
	s := newShell(t)
	s.write("1", "Title\n"+users)
	s.write("2", "id,email,note\n3,a@x,again\n4,c@x,\n")
	s.write("3", "email,id\nd@x,5\n")
	s.ok("build --column email f 1", "")
	require.Equal(t, users+"3,a@x,again\n", s.ok("check --column email f 1 2", ""))
	require.Equal(t, "3\n", s.ok("check -c --column email f 1 2", ""))
	require.Equal(t, "email,id\n", s.run("check --column email f 3", "", 1, ""))
	for _, dedup := range []string{"dedup", "dedup --state state"} {
		require.Equal(t, users+"4,c@x,\nemail,id\nd@x,5\n", s.ok(dedup+" --column email 1 2 3", ""))
	}
}

func TestAnEmptyCellIsNoKey(t *testing.T) {
	s := newShell(t)
	const table = "id,email\n1,\n2,a@x\n3,\"\"\n4, \n"
	s.run("build --column email f", table, 0, "left out 3 rows whose key is empty")
	require.False(t, s.load("f").ContainsString(""))
	require.Equal(t, "id,email\n2,a@x\n", s.ok("check --column email f", table))
	require.Equal(t, "id,email\n1,\n3,\"\"\n4, \n", s.ok("check -v --column email f", table))
	require.Equal(t, "3\n", s.ok("check -vc --column email f", table))

	// Enough for many batches, and for many turns at a live state.
	many := "id,email\n" + strings.ReplaceAll(numbered(0, 20000), "line ", "x,\ny,")
	require.True(t, many == s.ok("dedup --column email", many))
	require.True(t, many == s.ok("dedup --column email --state state", many))
}

func TestTablesThatCannotBeReadNameTheCause(t *testing.T) {
	s := newShell(t)
	for _, c := range []struct{ flags, text, message string }{
		{"--column mail", "Title\nid,name\n1,a\n", `input:2: no column is named exactly "mail"; this row is "id,name"`},
		{"--column email", "a,b\nID,EMAIL\n", `this row is "ID,EMAIL"`},
		{"--column email", "id,name\n" + numbered(0, 1000) + "email\n", "input:1: no column"},
		{"--column email", "id;email\n1;a\n", "try --delimiter ';'"},
		{"--column email", "\"id\";\"email\"\n", "try --delimiter ';'"},
		{"--column 1", "Title\n1,5;a\n", "input:2: the row \"1,5;a\" seems to need --delimiter ';'"},
		{"--column 1", "1\ta\n", "--delimiter tab"},
		{"--column a", "a,b,a\n", "two columns are named"},
		{"--column b", "a,b\n1,2\nTotal\n", `input:3: the key is in column 2, but the row "Total" has 1 cell`},
		{"--column b", "a,b\nSmith, John,2\n", "input:2: the row \"Smith, John,2\" has more cells"},
		{"--column b", "a,b\n1,\"2\n3,4\n", "input:2: a quote that opens a cell in this row is never closed"},
		{"--column b", "a,b\n1,\"2\n3,\"4\"\n", "input:2: a cell goes on after its closing quote"},
		{"--column 1 --keys int", "id\n1\n", "if this is a header"},
		{"--column 0", "", "a number from 1"},
		{"--delimiter ;", "", "--delimiter needs --column"},
		{"--column 1 --delimiter ::", "", "one character"},
	} {
		s.fails("build f "+c.flags, c.text, c.message)
		require.NoFileExists(t, s.path("f"))
	}
	require.Equal(t, "a;b\n", s.ok("dedup --column 1 --delimiter ,", "a;b\n"))
}

func TestRowsAreReadAsEncodingCSVWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := row{delimiter: []byte(",")}
	for range 5000 {
		cells := make([]string, 1+random.IntN(4))
		for i := range cells {
			for range random.IntN(5) {
				cells[i] += string("a,\" \n\t"[random.IntN(6)])
			}
		}
		var text bytes.Buffer
		require.NoError(t, csv.NewWriter(&text).WriteAll([][]string{cells}))
		for line := range bytes.Lines(text.Bytes()) {
			require.NoError(t, r.feed(line[:len(line)-1], 1))
		}
		require.False(t, r.open)
		require.Equal(t, text.String(), string(r.text)+"\n")
		require.Len(t, r.ends, len(cells))
		for i, cell := range cells {
			require.Equal(t, cell, string(r.cell(i)))
		}
	}
}
