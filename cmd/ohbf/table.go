package main

import (
	"bytes"
	"fmt"
	"slices"
)

// tableFlags is what the flags say about reading CSV.
type tableFlags struct {
	columns   []column
	wholeRows bool
	delimiter string
	quotes    quoting
}

// table hands a parser the keys in the rows of one file. With no columns, each row is its own key.
type table struct {
	rows
	parser  *parser
	flags   *tableFlags
	columns []column
	values  [][]byte

	begun     bool // whether the delimiter and the columns are settled
	titles    int  // the rows before that
	likeliest candidate

	header          []byte // its names, or nil if the columns are chosen by number
	firstName       []byte // its cell in the first of the columns
	padded          bool   // whether it shows that this file puts spaces around cells
	rowsSinceHeader int
	looseHeader     []byte // its text, if it has the names in other letters
	looseCells      int
}

func newTable(p *parser, flags *tableFlags) *table {
	t := &table{parser: p, flags: flags, columns: slices.Clone(flags.columns)}
	if t.use = t.takeCells; len(t.columns) == 0 {
		t.use, t.forgiving = t.takeWhole, true
	}
	return t
}

func (t *table) feed(line []byte, number int) error {
	if !t.begun && !t.holding() {
		if err := t.chooseDelimiter(line); err != nil {
			return atLine(number, err)
		}
	} else if t.forgiving && !t.holding() && bytes.IndexByte(line, '"') < 0 {
		return atLine(number, t.parser.addLine(line, number)) // there is no need to split it
	}
	return t.rows.feed(line, number)
}

func (t *table) finish() error {
	if err := t.rows.finish(); err != nil {
		return err
	}
	return t.missingColumn()
}

// settle takes a row of a table that has no header. One with a single cell may be a title.
func (t *table) settle(r *row) {
	if t.titles++; r.cells > 1 || t.titles > maxTitleRows {
		t.begun, t.width = true, r.cells
	}
}

func (t *table) takeWhole(r *row) error {
	if !t.begun {
		t.settle(r)
	}
	return t.parser.addLine(r.text, r.number)
}

func (t *table) takeCells(r *row) error {
	if r.filled == 0 || r.cells < t.width && isComment(r.text) {
		return nil
	}
	if !t.begun {
		if isData, err := t.begin(r); !isData || err != nil {
			return err
		}
		r = t.split(r.text, r.number)
	}
	if t.header != nil {
		if t.width > 1 && bytes.Equal(trimSpaces(r.picked[0].text), t.firstName) && bytes.Equal(t.names(r.text), t.header) {
			return nil // files were joined
		}
		t.rowsSinceHeader++
		if t.looseHeader != nil && t.rowsSinceHeader <= maxTitleRows && t.couldBeHeader(r) {
			return t.reconsider(r)
		}
	}
	if err := t.doubts(r); err != nil {
		return err
	}
	t.values = t.values[:0]
	filled := false
	for _, c := range r.picked {
		value := c.value()
		if trimmed := trimSpaces(value); t.padded || len(trimmed) == 0 {
			value = trimmed
		}
		t.values, filled = append(t.values, value), filled || len(value) > 0
	}
	if !filled {
		t.parser.addAside(r.text, false)
		return nil
	}
	return t.parser.addKey(r.text, r.number, t.values...)
}

// couldBeHeader reports whether a row has the columns' names exactly, in other places than the header.
func (t *table) couldBeHeader(r *row) bool {
	indexes, m, _ := t.findColumns(&t.dialect, r.text)
	return (m != exactMatch || !slices.Equal(indexes, t.wanted) || r.cells > t.width) && len(t.delimitersWith(r.text, exactMatch)) > 0
}

// doubts says why a row's key may not be the one that was meant, if there is any reason.
func (t *table) doubts(r *row) error {
	for i, c := range r.picked {
		if c.form > quoted || t.wanted[i] > r.firstStray && r.cells != t.width {
			return fmt.Errorf("a stray quote leaves the key of the row %s in doubt; if a quote is ordinary text, give --no-quotes", excerpt(r.text))
		} else if c.form == quoted && t.quotes == quotesUnknown && len(c.text) > 0 && !bytes.ContainsAny(c.text, ",;\t") {
			return fmt.Errorf("the quotes around %s may be part of the key; %w", excerpt(c.text), errQuotesInDoubt)
		}
	}
	if t.header != nil && r.filled > t.width && t.mayHaveShifted(r) {
		return fmt.Errorf("the row %s has more cells than the header's %d, which leaves its key in doubt; a cell that holds the delimiter needs quotes",
			excerpt(r.text), t.width)
	}
	if r.cells == 1 && t.width > 1 {
		other := usualDelimiter(r.text)
		if other != "" && countCells(r.text, other) >= t.width && !bytes.Contains(r.text, []byte(other+" ")) {
			return fmt.Errorf("the row %s has another delimiter than the rows before it; give files that differ as separate arguments", excerpt(r.text))
		}
	}
	return nil
}

// mayHaveShifted reports whether a row has too many cells because a delimiter was meant as text
// in the key's cell or before it, as in Smith, John or 1,234.
func (t *table) mayHaveShifted(r *row) bool {
	last := slices.Max(t.wanted)
	var digitBefore bool
	for i, c := range t.cells(r.text) {
		if i > last+1 {
			break
		}
		if i > 0 && c.form == bare && len(c.text) > 0 {
			inProse := c.text[0] == ' ' && !t.padded
			inNumber := i <= last && digitBefore && isDigit(c.text[0]) && t.delimiter[0] == ','
			// No later column can explain the extra cells, and the cell before is not a whole number.
			unexplained := i <= last && last == t.width-1 && !digitBefore
			if inProse || inNumber || unexplained {
				return true
			}
		}
		digitBefore = c.form == bare && len(c.text) > 0 && isDigit(c.text[len(c.text)-1])
	}
	return t.width == 1
}
