package main

import (
	"bytes"
	"errors"
	"fmt"
)

// row splits CSV into cells, a line at a time. Unlike encoding/csv, it keeps the row's text,
// never waits for more input than the row, and allocates nothing. A quote is special only at
// the start of a cell, so a stray one cannot swallow the rows after it.
type row struct {
	delimiter []byte

	number  int    // of its first line
	text    []byte // its lines, joined by LF
	content []byte // its cells without their quotes, end to end
	ends    []int  // of each cell in content
	open    bool   // whether the text so far ends inside quotes
}

var errOpenQuote = errors.New("a quote that opens a cell in this row is never closed")

// feed takes the next line. The row is whole unless it is then open.
func (r *row) feed(line []byte, number int) error {
	if r.open {
		r.text, r.content = append(r.text, '\n'), append(r.content, '\n')
	} else {
		r.number, r.text, r.content, r.ends = number, r.text[:0], r.content[:0], r.ends[:0]
	}
	if r.text = append(r.text, line...); len(r.text) > maxLine {
		return fmt.Errorf("the row is longer than the limit of %d MiB; is a quote in it never closed?", maxLine>>20)
	}
	for more := true; more; {
		if !r.open {
			line = r.openQuote(line)
		}
		quoted := r.open
		if quoted {
			if line = r.readQuoted(line); r.open {
				return nil
			}
		}
		var cell []byte
		if cell, line, more = bytes.Cut(line, r.delimiter); !quoted {
			r.content = append(r.content, cell...)
		} else if len(trimSpaces(cell)) > 0 {
			return fmt.Errorf("a cell goes on after its closing quote, in %s", excerpt(r.text))
		}
		r.ends = append(r.ends, len(r.content))
	}
	return nil
}

// openQuote skips the quote that a cell starts with, if it has one, and any spaces before that.
func (r *row) openQuote(cell []byte) []byte {
	for i, c := range cell {
		if c == '"' {
			r.open = true
			return cell[i+1:]
		} else if c != ' ' || c == r.delimiter[0] {
			break
		}
	}
	return cell
}

// readQuoted reads up to the closing quote or the end of the line, and returns the rest.
func (r *row) readQuoted(line []byte) []byte {
	for {
		inside, rest, found := bytes.Cut(line, []byte(`"`))
		r.content = append(r.content, inside...)
		if !bytes.HasPrefix(rest, []byte(`"`)) {
			r.open = !found
			return rest
		}
		r.content, line = append(r.content, '"'), rest[1:]
	}
}

func (r *row) cell(i int) []byte {
	if i == 0 {
		return r.content[:r.ends[0]]
	}
	return r.content[r.ends[i-1]:r.ends[i]]
}

// blankFrom reports whether the cells from index i on have nothing but spaces.
func (r *row) blankFrom(i int) bool {
	if i == 0 {
		return len(trimSpaces(r.content)) == 0
	}
	return i >= len(r.ends) || len(trimSpaces(r.content[r.ends[i-1]:])) == 0
}

// names returns the cells as a header's names.
func (r *row) names() []string {
	names := make([]string, len(r.ends))
	for i := range names {
		names[i] = string(trimSpaces(r.cell(i)))
	}
	return names
}
