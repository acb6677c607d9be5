package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 100

// rowRole is what a line of CSV has completed.
type rowRole int

const (
	noRow rowRole = iota // an unfinished or blank row, a title, or the header again
	headerRow
	dataRow
)

// table finds one column in the rows of a CSV file.
type table struct {
	row    row
	name   string
	index  int      // of the column, or -1 until its name is found
	header []string // nil if the column is chosen by number
	padded bool     // whether the header shows that this file puts spaces around cells

	// A column that is chosen by number has no header to show that the delimiter is wrong.
	delimiterInDoubt bool

	titles    int // the rows before the header
	likeliest struct {
		text          []byte // of the row that was most like a header
		number, score int
	}
}

func newTable(key column, delimiter string) *table {
	return &table{
		row:  row{delimiter: []byte(cmp.Or(delimiter, ","))},
		name: key.name, index: key.number - 1, delimiterInDoubt: delimiter == "" && key.name == "",
	}
}

// key returns the column's cell in the header or the data row that feed has just completed.
func (t *table) key() []byte {
	if t.padded {
		return trimSpaces(t.row.cell(t.index))
	}
	return t.row.cell(t.index)
}

func (t *table) feed(line []byte, number int) (rowRole, error) {
	r := &t.row
	if err := r.feed(line, number); err != nil {
		return noRow, t.withAdvice(err, r.text)
	} else if r.open || r.blankFrom(0) {
		return noRow, nil
	} else if t.index < 0 {
		return t.seekHeader()
	}
	if t.delimiterInDoubt {
		usual := usualDelimiter(r.text)
		if usual != "" && usual != "," {
			return noRow, fmt.Errorf("the row %s seems to need --delimiter %s; if not, give --delimiter ,", excerpt(r.text), spell(usual))
		}
		t.delimiterInDoubt = usual == ""
	}
	switch {
	case t.index >= len(r.ends):
		return noRow, t.withAdvice(fmt.Errorf("the key is in column %d, but the row %s has %s",
			t.index+1, excerpt(r.text), counted(uint64(len(r.ends)), "cell")), r.text)
	case t.header == nil:
		return dataRow, nil
	case !r.blankFrom(len(t.header)):
		return noRow, fmt.Errorf("the row %s has more cells than the header's %d; a cell that holds the delimiter needs quotes",
			excerpt(r.text), len(t.header))
	case len(t.header) > 1 && string(trimSpaces(t.key())) == t.name && slices.Equal(r.names(), t.header):
		return noRow, nil // files were joined
	}
	return dataRow, nil
}

func (t *table) seekHeader() (rowRole, error) {
	r := &t.row
	names := r.names()
	if t.index = slices.Index(names, t.name); t.index >= 0 {
		if slices.Contains(names[t.index+1:], t.name) {
			return noRow, fmt.Errorf("two columns are named %q in %s; choose one by its number", t.name, excerpt(r.text))
		}
		t.header, t.padded = names, len(strings.Join(names, "")) < len(r.content)
		return headerRow, nil
	}
	// The row to show has the name somewhere in it. Failing that, it is the first with several cells.
	score := 1
	if len(slices.DeleteFunc(names, func(name string) bool { return name == "" })) > 1 {
		score = 2
	}
	if strings.Contains(strings.ToLower(string(r.text)), strings.ToLower(t.name)) {
		score += 2
	}
	if best := &t.likeliest; score > best.score {
		best.text, best.number, best.score = bytes.Clone(r.text), r.number, score
	}
	if t.titles++; t.titles > maxTitleRows {
		return noRow, t.finish()
	}
	return noRow, nil
}

// finish reports what is wrong with a table that ends here.
func (t *table) finish() error {
	if t.row.open {
		return &badLine{t.row.number, errOpenQuote}
	}
	if best := t.likeliest; t.index < 0 && t.titles > 0 {
		err := fmt.Errorf("no column is named exactly %q; this row is %s", t.name, excerpt(best.text))
		return &badLine{best.number, t.withAdvice(err, best.text)}
	}
	return nil
}

// withAdvice adds the delimiter that a row seems to have, if that is not the one in use.
func (t *table) withAdvice(err error, row []byte) error {
	if usual := usualDelimiter(row); usual != "" && usual != string(t.row.delimiter) {
		return fmt.Errorf("%w; try --delimiter %s", err, spell(usual))
	}
	return err
}

// usualDelimiter returns the well-known delimiter that a row has most of, or "" if it has none.
// Commas lose a tie, since they are also decimal marks.
func usualDelimiter(row []byte) (usual string) {
	most := 0
	for _, delimiter := range []string{"\t", ";", "|", ","} {
		if count := bytes.Count(row, []byte(delimiter)); count > most {
			usual, most = delimiter, count
		}
	}
	return usual
}

// spell returns a well-known delimiter as it is typed in a shell.
func spell(delimiter string) string {
	if delimiter == "\t" {
		return "tab"
	}
	return "'" + delimiter + "'"
}
