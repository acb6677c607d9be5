package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// asSaved returns a text in the forms in which people save it.
func asSaved(text string) map[string]string {
	return map[string]string{
		"clean": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"marked": byteOrderMark + text, "blank lines": "\n" + strings.ReplaceAll(text, "\n", "\n \n"),
		"no last newline": strings.TrimSuffix(text, "\n"), "gzip": gzipped(text), "zstd": zstded(text),
	}
}

func TestAFieldIsItsDecodedText(t *testing.T) {
	s := newShell(t)
	records := map[string]string{
		`{"id":"plain"}`: "plain",
		` { "a" : [{"id":1}], "id" : "sp ace" } `:        "sp ace",
		`{"i\u0064":"\"\n\u00e9\ud83d\ude00"}`:           "\"\né😀",
		`{"id":-12345678901234567890123,"b":{"id":"x"}}`: "-12345678901234567890123",
		`{"id":"first","id":"last"}`:                     "last",
		`{"id":""}`:                                      "",
		`{"id":"\ud800"}`:                                `\ud800`,
		`{"id":"\ud801"}`:                                `\ud801`,
	}
	var lines string
	for line := range records {
		lines += line + "\n"
	}
	for form, text := range asSaved(lines) {
		s.ok("build --field id --rate 1e-9 f", text)
		f := s.load("f")
		require.EqualValues(t, len(records), f.Len(), form)
		for line, key := range records {
			require.True(t, f.ContainsString(key), "%s %s", form, line)
		}
	}
	require.Equal(t, lines, s.ok("check --field id f", lines+`{"id":"first"}`))
	require.Equal(t, lines, s.ok("dedup --field id --state seen", lines+lines))
}

func TestNestedAndSeveralFields(t *testing.T) {
	s := newShell(t)
	const records = `{"user":{"name":{"first":"A"},"id":1},"day":"x"}` + "\n" + `{"user.id":2,"day":"x"}` + "\n"
	s.ok("build --field user.id --keys int f", records)
	require.True(t, s.load("f").ContainsUint64(1) && s.load("f").ContainsUint64(2))
	s.run("build --field user.name.first --keys lower f", records, 0, "left out 1 row")
	require.True(t, s.load("f").ContainsString("a"))

	s.ok("build --field day --field user.id f", records)
	require.True(t, s.load("f").Contains(ohbf.AppendRow(nil, []byte("x"), []byte("2"))))
	require.Equal(t, "a,b\nx,1\n", s.ok("check --column a --column b f", "a,b\nx,1\n1,x\n"))
	s.fails("check --field day f", records, "f has keys of 2 columns")
}

func TestAMissingFieldIsNoKey(t *testing.T) {
	s := newShell(t)
	const keyless = `{}` + "\n" + `{"a":{"b":null},"c":1}` + "\n" + `{"a":"b","c":1}` + "\n"
	const keyed = `{"a":{"b":"k"},"c":1}` + "\n"
	s.run("build --field a.b f", keyless+keyed, 0, "left out 3 rows")
	require.Equal(t, keyless, s.ok("check -v --field a.b f", keyless+keyed))
	require.Equal(t, keyless+keyed+keyless, s.ok("dedup --field a.b --field c", keyless+keyed+keyless+keyed))

	s.fails("check --field A f", keyed, `standard input:1: the field "A" is in none of the first 1 record;`)
	s.run("build --field c f", strings.Repeat("{}\n", 999)+keyed, 0, "left out 999 rows")
	s.fails("build --field c f", strings.Repeat("{}\n", 1000)+keyed, "none of the first 1,000 records")
	require.Empty(t, s.ok("dedup --field c", ""))
}

func TestBrokenJSONNamesItsLineAndChangesNothing(t *testing.T) {
	s := newShell(t)
	s.ok("build --field a f", `{"a":"x"}`)
	saved := s.read("f")
	for line, message := range map[string]string{
		`{"a":1.5}`: "neither a string nor an integer", `{"a":1e3}`: "neither", `{"a":true}`: "neither", `{"a":["x"]}`: "neither", `{"a":{}}`: "neither",
		`{"a":"x"`: "cut short", `{`: "jq -c", `{"a":"x`: "cut short", `[{"a":"x"}]`: "jq -c '.[]'", `a`: "does not start with {",
		`{"a":"x"}{"a":"y"}`: "more after", `{"a":"x","b":nope}`: "at byte 15", `{'a':'x'}`: "at byte 2", `{"a":"x",}`: "invalid character",
		`{"b":` + strings.Repeat("[", 100_000): "depth",
	} {
		s.write("list", fmt.Sprintf("{\"a\":\"y\"}\n\n%s\n", line))
		add := s.command("add --field a f list", "")
		s.expect(add, 2, "list:3: ")
		require.Contains(t, fmt.Sprint(add.Stderr), message)
	}
	require.Equal(t, saved, s.read("f"))
	s.fails("build --keys int f", `{"a":1}`, "choose a field with --field")
	s.run("build --keys words:2 f", `{"a":1}`, 0, "--field chooses its text")
}
