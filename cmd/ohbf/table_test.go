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
		"capitals":        {"", strings.Replace(users, "email", "EMAIL", 1)},
		"found semicolon": {"", "sep=;\nid;\"long\nname\";email\n1,5;x, y, z;a@x\n2;;" + second + "\n"},
		"found tabs":      {"", "Users, by date\nid\tEmail\n1\ta@x\n2\t" + second + "\n"},
		"found bars":      {"", "id|email\n1|a@x\n2|" + second + "\n"},
		"title as a name": {"", "Email\n" + users},
		"the same, wider": {"", "Email,,\n" + users},
		"comments":        {"", users + "# end\n"},
		"fence":           {"", "```csv\n" + users + "```\n"},
		"extra cells":     {"", "id,email,note\n1,a@x,one, two\n2," + second + ",,three\n"},
		"unnamed column":  {"", "id,email\n1,a@x,extra\n2," + second + "\n"},
		"stray quotes":    {"", "id,email,note\n\"the \"first\" one\",a@x,\"Big\" deal\n2," + second + ",\"two\nlines of \"it\"\"\n"},
		"unclosed quote":  {"", "id,email,note\n1,a@x,\"open\n2," + second + ",\n"},
	} {
		s.write("table", c.text)
		s.ok("build --column email table.ohbf table "+c.flags, "")
		require.Equal(t, s.read("clean.ohbf"), s.read("table.ohbf"), name)
	}
	s.write("table", strings.SplitN(users, "\n", 2)[1])
	s.ok("build --column 2 table.ohbf table", "")
	require.Equal(t, s.read("clean.ohbf"), s.read("table.ohbf"))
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
		{"--column mail", "Title\nid,name\n1,a\n", `input:2: no row has a column named "mail"; this row is "id,name"`},
		{"--column email", "id,name\n" + numbered(0, 1000) + "email\n", "input:1: no row has"},
		{"--column a --column b", "a,c\n", `a column named "a" and a column named "b"`},
		{"--column 3", "a,b\n", "input:1: no row has a column number 3"},
		{"--column email --delimiter ,", "\"id\";\"email\"\n", "try --delimiter ';'"},
		{"--column 1", "Title\n1,5;a\n", "input:2: the row \"1,5;a\" can be split in two ways; give --delimiter ';' or --delimiter ','"},
		{"--column 1", "Mozilla (X11; Linux)\n", "two ways"},
		{"--column id", "id,x;id\n", "two ways"},
		{"--column a", "a,b,a\n", "two columns are named"},
		{"--column id", "ID,Id\n", "two columns are named"},
		{"--column email", "Email,help@x\nid,email\n", "may be the header"},
		{"--column 3", "id,3,note\n", "give --column name:3 or --column number:3"},
		{"--column a", "a,b\n1,2\na;b\n", `input:3: the row "a;b" has another delimiter`},
		{"--column b", "a,b\nSmith, John,2\n", "input:2: the row \"Smith, John,2\" has more cells"},
		{"--column b", "a,b\nSmith,John,2\n", "has more cells"},
		{"--column a", "a,b\nSmith, John,2\n", "has more cells"},
		{"--column b", "a,b,c\n1,234,x,y\n", "has more cells"},
		{"--column a", "a\n1,5\n", "has more cells"},
		{"--column b", "a,b\n1,\"2\n3,4\n", "input:2: a stray quote leaves the key"},
		{"--column b", "a,b\n1,\"2\n3,\"4\"\n", "input:2: a stray quote leaves the key"},
		{"--column b", "a,b,c\n\"x \"y\", z\",2,3\n", "input:2: a stray quote leaves the key"},
		{"--column a", "a,b\n1,\"cut\nshort", "input:2: a quote that opens a cell in this row is never closed"},
		{"--column a", "a,b\n1,\"x\ny\n2,\"z\"\n", "input:2: a quote that opens a cell in this row is never closed"},
		{"--column 1 --quotes --no-quotes", "", "[no-quotes quotes] were all set"},
		{"--column 1 --rows", "", "[column rows] were all set"},
		{"--column 1 --keys int", "id\n1\n", "if this is a header"},
		{"--column 0", "", "a number from 1"},
		{"--delimiter ;", "", "need --column or --rows"},
		{"--column 1 --delimiter ::", "", "one character"},
	} {
		s.fails("build f "+c.flags, c.text, c.message)
		require.NoFileExists(t, s.path("f"))
	}
	require.Equal(t, "a;b\n", s.ok("dedup --column 1 --delimiter ,", "a;b\n"))
}

// keysOf returns those of the candidates that are the keys of some input, of which there are no others.
func (s shell) keysOf(flags, text string, candidates ...string) (keys []string) {
	s.Helper()
	s.ok("build --rate 1e-6 keys.ohbf "+flags, text)
	f := s.load("keys.ohbf")
	for _, key := range candidates {
		if f.ContainsString(key) {
			keys = append(keys, key)
		}
	}
	require.Len(s, keys, int(f.Len()), "%s %q", flags, text)
	return keys
}

func TestQuotesInTabSeparatedText(t *testing.T) {
	s := newShell(t)
	const titles = "t1\t\"Open\nt2\tPlain\nt3\tDisc 12\"\n"
	for _, c := range []struct {
		flags, text string
		keys        []string
	}{
		{"--column 1 --delimiter tab", titles, []string{"t1", "t2", "t3"}},
		{"--column 2", titles, []string{`"Open`, "Plain", `Disc 12"`}},
		{"--column name", "id\tname\n" + titles + "t4\t\"Heroes\"\n", []string{`"Open`, "Plain", `Disc 12"`, `"Heroes"`}},
		{"--column 1", "t1\t\"Open\nt2\tPlain\n", []string{"t1", "t2"}},
		{"--column 2", "t1\t\"Weird Al\" Yankovic\n", []string{`"Weird Al" Yankovic`}},
		{"--column 3", "a\tb\tc\n\"Open\tDisc 12\"\td\n", []string{"c", "d"}},
		{"--column 2", "1\t\"Lee, Ann\"\n2\t\"5\"\" disk\"\n3\t\"a\nb\"\n4\t\"c\"\n", []string{"Lee, Ann", `5" disk`, "a\nb", "c"}},
		{"--column b", "\"a\"\t\"b\"\n1\t\"x\"\n", []string{"x"}},
		{"--column 1 --quotes", titles, []string{"t1"}},
		{"--column 2 --quotes", "1\t\"x\"\n", []string{"x"}},
		{"--column 2 --no-quotes", "1\t\"x\"\n", []string{`"x"`}},
		{"--column 1 --no-quotes", strings.ReplaceAll(titles, "\t", ","), []string{"t1", "t2", "t3"}},
	} {
		require.Equal(t, c.keys, s.keysOf(c.flags, c.text, c.keys...))
	}
	for _, args := range []string{"dedup --column 1", "dedup --rows", "dedup --column 1 --state state"} {
		require.Equal(t, titles, s.ok(args, titles+"t2\tPlain\n"))
	}
	for _, c := range []struct{ flags, text string }{
		{"--column id", "id\tname\nt1\t\"Open\nt2\tDisc 12\"\n"},
		{"--column id", "\"id\"\t\"name\"\n" + titles},
		{"--column name", "id\tname\nt1\t\"Heroes\"\n"},
		{"--column name --delimiter tab", "name\n\"Open\nDisc 12\"\n"},
		{"--rows", "id\tname\nt1\t\"Open\nt2\tDisc 12\"\n"},
	} {
		cmd := s.command("dedup "+c.flags, c.text)
		s.expect(cmd, 2, "standard input:2: ")
		require.Regexp(t, "--quotes if .* --no-quotes if", cmd.Stderr)
	}
}

func TestAStrayQuoteFarIntoAFileCostsNoRow(t *testing.T) {
	s := newShell(t)
	half := func(from int) string { return strings.ReplaceAll(numbered(from, from+30000), "\n", ",plain,x\n") }
	for _, row := range []string{`stray,"a 12" disk",x`, `stray,"never closed,x`, `stray,"ends in 12"",x`} {
		text := "id,note,more\n" + half(0) + row + "\n" + half(30000) + "last,\"a, b\",x\n"
		require.True(t, text == s.ok("dedup --column id", text+"# end\n"), row)
	}
	every := strings.ReplaceAll(numbered(0, 30000), "\n", ",\"open\n")
	require.True(t, every == s.ok("dedup --column 1", every))
	every = strings.ReplaceAll(every, ",", `",`) // so each line closes a quote and opens another
	require.True(t, every == s.ok("dedup --rows", every))
	s.fails("dedup --column 1", every, "never closed")
}

func TestANumberIsAColumnsNameOrItsPosition(t *testing.T) {
	s := newShell(t)
	for _, c := range []struct {
		flags, text string
		keys        []string
	}{
		{"--column 03", "id,03,note\n1,a,b\n", []string{"a"}},
		{"--column 7", "id,7,note\n1,a,b\n", []string{"a"}},
		{"--column 2024", "Sales\nid,2023,2024\n1,a,b\n", []string{"b"}},
		{"--column name:3", "id,3,note\n1,a,b\n", []string{"a"}},
		{"--column number:3", "id,3,note\n1,a,b\n", []string{"note", "b"}},
		{"--column 2", "2,a\n3,b\n", []string{"a", "b"}},
		{"--column 1", "alice,1\n", []string{"alice"}},
		{"--column 2", "1;a\n", []string{"a"}},
		{"--column 1", "1\ta, b, c\n", []string{"1"}},
		{"--column id", "ID,id\n1,2\n", []string{"2"}},
	} {
		require.Equal(t, c.keys, s.keysOf(c.flags, c.text, c.keys...))
	}
}

func TestARowThatEndsEarlyHasNoKey(t *testing.T) {
	s := newShell(t)
	const table = "a,b\n1,2\n3\nTotal\n"
	s.run("build --column b f", table, 0, "left out 2 rows")
	require.Equal(t, "a,b\n3\nTotal\n", s.ok("check -v --column b f", table))
}

func TestWholeRowsAsKeys(t *testing.T) {
	s := newShell(t)
	const table = "id;note\n1;\"Dear all,\n\nhello\"\n2;\"Dear all,\n\nhello\"\n;\n3;\"open\n"
	s.write("notes.csv", table+table)
	for _, args := range []string{"dedup --rows -", "dedup notes.csv", "dedup --state state notes.csv"} {
		require.Equal(t, table, s.ok(args, table+table), args)
	}
	require.Equal(t, "id;note\n1;\"Dear all,\nhello\"\n2;\"Dear all,\n;\n3;\"open\n", s.ok("dedup --no-quotes notes.csv", ""))
	s.ok("build --rows f", table)
	require.True(t, s.load("f").ContainsString("2;\"Dear all,\n\nhello\""))
}

// Whatever its quotes, each line of a table is in one row, or the run ends with an error.
func TestNoLineIsLostBetweenRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		delimiter := []string{",", "\t"}[random.IntN(2)]
		pieces := []string{"a", "b", `"`, `"`, " ", "\n", delimiter, delimiter}
		var text, got string
		for range random.IntN(25) {
			text += pieces[random.IntN(len(pieces))]
		}
		r := rows{dialect: newDialect(delimiter, quotesUnknown), width: random.IntN(4), wanted: []int{1}}
		r.use = func(whole *row) error {
			require.Equal(t, strings.Count(got, "\n")+1, whole.number, "%q", text)
			got += string(whole.text) + "\n"
			return nil
		}
		var err error
		for i, line := range strings.Split(text, "\n") {
			if err == nil {
				err = r.feed([]byte(line), i+1)
			}
		}
		if err == nil && r.finish() == nil {
			require.Equal(t, text+"\n", got)
		}
	}
}

func TestRowsAreReadAsEncodingCSVWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var got []string
	var text bytes.Buffer
	r := rows{dialect: newDialect(",", quotesUnknown), width: 2}
	r.use = func(whole *row) error {
		require.Equal(t, text.String(), string(whole.text)+"\n")
		for _, c := range r.cells(whole.text) {
			got = append(got, string(c.value()))
		}
		return nil
	}
	for range 5000 {
		cells := make([]string, 1+random.IntN(4))
		for i := range cells {
			for range random.IntN(5) {
				cells[i] += string("a,\" \n\t"[random.IntN(6)])
			}
		}
		text.Reset()
		got = nil
		require.NoError(t, csv.NewWriter(&text).WriteAll([][]string{cells}))
		for line := range bytes.Lines(text.Bytes()) {
			require.NoError(t, r.feed(line[:len(line)-1], 1))
		}
		require.False(t, r.holding())
		require.Equal(t, cells, got)
	}
}
