package main

import (
	"bytes"
	"iter"
)

// This file splits one row of CSV into cells. encoding/csv cannot serve: it takes some 40 bytes
// for each cell, and either stops at a stray quote or lets it swallow the rows that follow.

// quoting is what quotes mean in a file.
type quoting int

const (
	quotesUnknown quoting = iota // tab-separated text may be quoted, as spreadsheets write it, or not, as databases do
	quotesLikely                 // it is CSV, or it has shown quoted cells
	quotesOn
	quotesOff
)

// dialect is how a file separates and quotes its cells.
type dialect struct {
	delimiter []byte
	quotes    quoting
}

// usualDelimiters are the ones that are recognised without --delimiter.
var usualDelimiters = []string{"\t", ";", "|", ","}

// newDialect takes what the flags say about quotes, which may be quotesUnknown.
func newDialect(delimiter string, quotes quoting) dialect {
	if quotes == quotesUnknown && delimiter != "\t" {
		quotes = quotesLikely
	}
	return dialect{[]byte(delimiter), quotes}
}

func (d *dialect) hasTabs() bool { return d.delimiter[0] == '\t' }

type cellForm int

const (
	bare   cellForm = iota
	quoted          // as it should be
	stray           // it starts with a quote, and has another that is neither doubled nor its last character
	open            // it starts with a quote that is not closed
)

type cell struct {
	text []byte // of a quoted cell, what is between its quotes
	form cellForm
}

// value returns the text that a cell stands for.
func (c cell) value() []byte {
	if c.form == quoted && bytes.IndexByte(c.text, '"') >= 0 {
		return bytes.ReplaceAll(c.text, []byte(`""`), []byte(`"`))
	}
	return c.text
}

// cells yields the cells of a row, each with its index.
func (d *dialect) cells(row []byte) iter.Seq2[int, cell] {
	return func(yield func(int, cell) bool) {
		for i, more := 0, true; more; i++ {
			var c cell
			if c, row, more = d.cut(row); !yield(i, c) {
				return
			}
		}
	}
}

// cut returns the first cell of some text, and what follows its delimiter. A quote is special
// only at the start of a cell. If nothing closes it, the cell ends at the next delimiter.
func (d *dialect) cut(text []byte) (c cell, rest []byte, more bool) {
	from := 0
	if start := d.skipSpaces(text); d.quotes != quotesOff && len(start) > 0 && start[0] == '"' {
		inside := start[1:]
		end, strayAt := d.closingQuote(inside)
		switch {
		case end >= 0:
			c = cell{inside[:end], quoted}
			if strayAt >= 0 {
				c.form = stray
			}
			rest, more = bytes.CutPrefix(d.skipSpaces(inside[end+1:]), d.delimiter)
			return c, rest, more
		case strayAt >= 0:
			c.form, from = stray, len(text)-len(inside)+strayAt
		default:
			c.form = open
		}
	}
	tail, rest, more := bytes.Cut(text[from:], d.delimiter)
	c.text = text[:from+len(tail)]
	return c, rest, more
}

// closingQuote takes text that starts inside a quoted cell. It returns the index of the quote that
// ends the cell, and that of the first stray quote before it. Either is -1 if there is none.
func (d *dialect) closingQuote(text []byte) (end, strayAt int) {
	strayAt = -1
	for i := find(text, 0, '"'); i < len(text); i = find(text, i+1, '"') {
		switch after := d.skipSpaces(text[i+1:]); {
		case strayAt >= 0 && bytes.HasSuffix(bytes.TrimRight(text[:i], " "), d.delimiter):
			return -1, strayAt // this one opens the next cell
		case len(after) == 0 || bytes.HasPrefix(after, d.delimiter):
			return i, strayAt
		case strayAt < 0 && text[i+1] == '"':
			i++
		case strayAt < 0:
			strayAt = i
		}
	}
	return -1, strayAt
}

func (d *dialect) skipSpaces(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) && text[0] != d.delimiter[0] {
		text = text[1:]
	}
	return text
}

// countCells returns the number of cells that a line has with one delimiter.
func countCells(line []byte, delimiter string) (count int) {
	d := newDialect(delimiter, quotesLikely)
	for range d.cells(line) {
		count++
	}
	return count
}

// usualDelimiter returns the one that a line seems to have, or "" if it has none. A tab is seldom
// text, so one is enough. Commas lose a tie, since they are also decimal marks.
func usualDelimiter(line []byte) (usual string) {
	most := 1
	for _, delimiter := range usualDelimiters {
		if count := countCells(line, delimiter); count > most && usual != "\t" {
			usual, most = delimiter, count
		}
	}
	return usual
}

// spell returns a usual delimiter as it is typed in a shell.
func spell(delimiter string) string {
	if delimiter == "\t" {
		return "tab"
	}
	return "'" + delimiter + "'"
}
