package main

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file reads the start of a table: which delimiter it has, and where its columns are.

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 100

// leastYear is the least number that is more likely to be a column's name than its position.
const leastYear = 1000

// match is how well a row has the names of the columns.
type match int

const (
	noMatch    match = iota
	looseMatch       // but for letter case
	exactMatch
)

// findColumns looks for the names in a row. It returns the columns' indexes, and a name that two cells have.
func (t *table) findColumns(d *dialect, text []byte) (indexes []int, worst match, twice string) {
	worst = exactMatch
	for _, column := range t.columns {
		index, best, count := column.number-1, noMatch, 0
		if column.number == 0 {
			for i, c := range d.cells(text) {
				name, m := trimSpaces(c.value()), looseMatch
				if string(name) == column.name {
					m = exactMatch
				} else if !bytes.EqualFold(name, []byte(column.name)) {
					continue
				}
				if m > best {
					index, best, count = i, m, 0
				}
				if m == best {
					count++
				}
			}
			if worst = min(worst, best); count > 1 {
				twice = column.name
			}
		}
		indexes = append(indexes, index)
	}
	return indexes, worst, twice
}

// delimitersWith returns the delimiters that the flags allow, and that give a line the columns.
func (t *table) delimitersWith(line []byte, least match) []string {
	delimiters := slices.Clone(usualDelimiters)
	if t.flags.delimiter != "" {
		delimiters = []string{t.flags.delimiter}
	}
	return slices.DeleteFunc(delimiters, func(delimiter string) bool {
		indexes, m, _ := t.findColumns(new(newDialect(delimiter, t.flags.quotes)), line)
		count := countCells(line, delimiter)
		return m < least || count <= slices.Max(indexes) || count == 1 && delimiter != cmp.Or(t.flags.delimiter, ",")
	})
}

// chooseDelimiter picks the delimiter for a row at the start of a table, from its first line.
func (t *table) chooseDelimiter(line []byte) error {
	delimiter := t.flags.delimiter
	if delimiter == "" {
		delimiter = cmp.Or(usualDelimiter(line), ",")
	}
	if t.flags.delimiter == "" && len(t.columns) > 0 {
		fits := t.delimitersWith(line, looseMatch)
		if len(fits) == 1 {
			delimiter = fits[0]
		} else if len(fits) > 1 && (!slices.Contains(fits, delimiter) || delimiter != "," && delimiter != "\t") {
			return fmt.Errorf("the row %s can be split in two ways; give --delimiter %s or --delimiter %s",
				excerpt(line), spell(fits[0]), spell(fits[len(fits)-1]))
		}
	}
	t.dialect = newDialect(delimiter, t.flags.quotes)
	return nil
}

// headerLike matches rows that have only words and numbers, and start with a word.
var headerLike = regexp.MustCompile(`^"?\pL[\pL\pN_ ",;|\t]*$`)

// settleNumbers decides from the first row whether each number in --column is a name or a position.
func (t *table) settleNumbers(r *row) error {
	for i := range t.columns {
		column := &t.columns[i]
		if column.name == "" || column.number == 0 {
			continue
		}
		namesake := 0
		for j, c := range t.cells(r.text) {
			if namesake != column.number && string(trimSpaces(c.text)) == column.name {
				namesake = j + 1
			}
		}
		if column.number > r.cells && (namesake > 0 || column.number >= leastYear) {
			column.number = 0
		} else if namesake > 0 && namesake != column.number && column.number > 1 && headerLike.Match(r.text) {
			return fmt.Errorf("--column %s may be a name in %s, or a position; give --column name:%[1]s or --column number:%[1]s",
				column.name, excerpt(r.text))
		} else {
			column.name = ""
		}
	}
	return nil
}

// begin takes a row at the start of a table, and reports whether it is data.
func (t *table) begin(r *row) (isData bool, err error) {
	if err := t.settleNumbers(r); err != nil {
		return false, err
	}
	indexes, m, twice := t.findColumns(&t.dialect, r.text)
	named := slices.ContainsFunc(t.columns, func(c column) bool { return c.number == 0 })
	if m == noMatch || r.cells <= slices.Max(indexes) {
		return !named, t.passOver(r)
	} else if twice != "" {
		return false, fmt.Errorf("two columns are named %q in %s; choose one by its number", twice, excerpt(r.text))
	}
	if t.quotes == quotesUnknown && r.quotedCells && (named || r.text[0] == '"') {
		t.quotes = quotesLikely
	}
	if t.wanted, t.likeliest = indexes, (candidate{}); !named {
		t.settle(r)
		return true, nil
	}
	t.begun, t.width, t.header = true, r.cells, t.names(r.text)
	t.firstName = bytes.Clone(trimSpaces(t.split(r.text, r.number).picked[0].text))
	for _, c := range t.cells(r.text) {
		t.padded = t.padded || len(trimSpaces(c.text)) < len(c.text)
	}
	if t.rowsSinceHeader = 0; m == looseMatch {
		t.looseHeader, t.looseCells = bytes.Clone(r.text), r.filled
	}
	t.parser.addAside(r.text, true)
	return false, nil
}

// candidate is a row that lacks the columns, to show if no row has them.
type candidate struct {
	text          []byte
	number, score int
}

// passOver notes a row that lacks the columns. The one to show has a name somewhere in it.
// Failing that, it is the first with several cells.
func (t *table) passOver(r *row) error {
	score := min(r.filled, 2)
	for _, column := range t.columns {
		if column.name != "" && bytes.Contains(bytes.ToLower(r.text), bytes.ToLower([]byte(column.name))) {
			score += 2
		}
	}
	if score > t.likeliest.score {
		t.likeliest = candidate{bytes.Clone(r.text), r.number, score}
	}
	if t.titles++; t.titles > maxTitleRows {
		return t.missingColumn()
	}
	return nil
}

// missingColumn is the error for a table that has rows, none of which has the columns.
func (t *table) missingColumn() error {
	best := t.likeliest
	if best.text == nil {
		return nil
	}
	var all []string
	for _, column := range t.columns {
		if column.number == 0 {
			all = append(all, fmt.Sprintf("a column named %q", column.name))
		} else {
			all = append(all, fmt.Sprint("a column number ", column.number))
		}
	}
	err := fmt.Errorf("no row has %s; this row is %s", strings.Join(all, " and "), excerpt(best.text))
	if usual := usualDelimiter(best.text); usual != "" && t.flags.delimiter != "" && usual != t.flags.delimiter {
		err = fmt.Errorf("%w; try --delimiter %s", err, spell(usual))
	}
	return atLine(best.number, err)
}

// reconsider takes a row that has the names exactly, below a header that has them in other letters.
func (t *table) reconsider(r *row) error {
	if t.looseCells > 1 || t.rowsSinceHeader > 1 {
		return fmt.Errorf("either %s or %s may be the header; spell the name as the header does, or remove what is above the header",
			excerpt(t.looseHeader), excerpt(r.text))
	}
	t.begun, t.looseHeader, t.padded, t.width = false, nil, false, 0 // it was a title
	return t.feed(r.text, r.number)
}

// names returns the cells of a row in a form that is equal for equal headers.
func (t *table) names(text []byte) (joined []byte) {
	for _, c := range t.cells(text) {
		joined = append(append(joined, trimSpaces(c.value())...), 0)
	}
	return bytes.TrimRight(joined, "\x00")
}
