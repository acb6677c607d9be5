package main

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
)

// row is a row of CSV, and what splitting it has shown.
type row struct {
	text   []byte // its lines, joined by LF
	number int    // of its first line

	cells  int
	filled int    // the cells up to the last that is not blank
	picked []cell // those that rows.wanted asks for, where the row has them

	firstStray  int  // the first cell with a quote out of place, or else the number of cells
	open        bool // a quote is not closed
	escapes     bool // a quoted cell has a doubled quote or a line break, which only quoting gives
	straddles   bool // a quoted cell has both a line break and the delimiter
	quotedCells bool
}

// rows joins the lines of CSV into rows, and waits for no more input than it needs to.
//
// A quote that its line does not close either starts a cell with line breaks, or is a stray one.
// The lines that follow are held until they show which: after a stray one, they look like rows.
type rows struct {
	dialect
	use       func(*row) error
	wanted    []int // the indexes of the cells to pick
	width     int   // the cells that a row should have, or 0 until that is known
	forgiving bool  // whether lines that fail to make a row are rows themselves, and no error

	row  row
	held struct {
		text         []byte
		number       int
		width        int
		rows, others int  // the later lines that look like rows, and all the lines that do not
		reopened     bool // whether a later line closed the cell, and opened another
	}
}

// errQuotesInDoubt ends the message for text that can be read with quoting or without.
var errQuotesInDoubt = errors.New("give --quotes if cells are quoted, as spreadsheets write them, or --no-quotes if a quote is ordinary text")

func (r *rows) holding() bool { return len(r.held.text) > 0 }

func (r *rows) split(text []byte, number int) *row {
	r.row = row{text: text, number: number, picked: slices.Grow(r.row.picked[:0], len(r.wanted))[:len(r.wanted)]}
	s := &r.row
	clear(s.picked)
	for i, c := range r.cells(text) {
		if s.cells++; len(trimSpaces(c.text)) > 0 {
			s.filled = s.cells
		}
		if s.firstStray == i && c.form <= quoted {
			s.firstStray++
		}
		if c.form != bare {
			breaks := bytes.IndexByte(c.text, '\n') >= 0
			s.open, s.quotedCells = s.open || c.form == open, s.quotedCells || c.form == quoted
			s.escapes = s.escapes || c.form == quoted && (breaks || bytes.IndexByte(c.text, '"') >= 0)
			s.straddles = s.straddles || breaks && bytes.Contains(c.text, r.delimiter)
		}
		for j, index := range r.wanted {
			if index == i {
				s.picked[j] = c
			}
		}
	}
	return s
}

// feed takes the next line.
func (r *rows) feed(line []byte, number int) error {
	if r.holding() {
		return r.extend(line)
	}
	s := r.split(line, number)
	if s.open {
		h := &r.held
		h.text, h.number, h.width = append(slices.Grow(h.text, len(line)+1024), line...), number, r.width
		h.rows, h.others, h.reopened = 0, 0, false
		if h.width == 0 {
			h.width = s.cells
		} else if s.cells < h.width {
			h.others++
		}
		return nil
	}
	if r.quotes == quotesUnknown && (s.firstStray < s.cells || s.cells < r.width && bytes.Count(line, r.delimiter)+1 == r.width) {
		r.quotes = quotesOff
		s = r.split(line, number)
	}
	return r.emit(s)
}

func (r *rows) emit(s *row) error {
	if r.quotes == quotesUnknown && s.escapes {
		r.quotes = quotesLikely
	}
	return atLine(s.number, r.use(s))
}

// extend takes a line that follows an open quote.
func (r *rows) extend(line []byte) error {
	h := &r.held
	if len(h.text) > longLine && len(h.text)+len(line) >= cap(h.text) {
		runtime.GC()                                                   // so that the room of earlier long rows does not pile up
		h.text = append(make([]byte, 0, maxLine+len(line)), h.text...) // which takes memory only as it fills
	}
	if h.text = append(append(h.text, '\n'), line...); len(h.text) > maxLine {
		return r.giveUp(fmt.Errorf("the row is longer than the limit of %d MiB; is a quote in it never closed?", maxLine>>20))
	}
	if h.width > 1 && bytes.Count(line, r.delimiter)+1 >= h.width {
		h.rows++
	} else if len(trimSpaces(line)) > 0 && !isComment(line) {
		h.others++
	}
	end, strayAt := r.closingQuote(line)
	if r.quotes == quotesUnknown && (strayAt >= 0 || h.others == 0 && h.rows > 1) {
		return r.release() // two whole rows of tab-separated text are not part of a cell
	} else if strayAt >= 0 && (h.rows > 0 || r.forgiving && end < 0) {
		return r.giveUp(errNeverClosed)
	} else if end < 0 {
		return nil
	} else if r.split(line[end+1:], 0).open {
		h.reopened = true
		return nil
	}
	s := r.split(r.takeHeld(), h.number)
	unknown := r.quotes == quotesUnknown
	if r.hasTabs() && r.quotes != quotesOn && (s.straddles && (unknown || h.rows > 0) || unknown && s.cells == 1) {
		return atLine(s.number, fmt.Errorf("the lines %s may be one row or several; %w", excerpt(s.text), errQuotesInDoubt))
	}
	return r.emit(s)
}

var errNeverClosed = errors.New("a quote that opens a cell in this row is never closed; if a quote is ordinary text, give --no-quotes")

// finish takes the end of the file.
func (r *rows) finish() error {
	for r.holding() {
		if err := r.giveUp(errNeverClosed); err != nil {
			return err
		}
	}
	return nil
}

// giveUp deals with held lines that do not make a row.
func (r *rows) giveUp(why error) error {
	if r.held.others == 0 && !r.held.reopened || r.forgiving || r.quotes == quotesUnknown {
		return r.release()
	}
	return atLine(r.held.number, why)
}

// release takes the first held line as a row with a stray quote, and reads the others again.
func (r *rows) release() error {
	if r.quotes == quotesUnknown {
		r.quotes = quotesOff
	}
	number, reopened := r.held.number, r.held.reopened
	line, rest, more := bytes.Cut(r.takeHeld(), []byte("\n"))
	err := r.emit(r.split(line, number))
	for more && err == nil {
		number++
		if line, rest, more = bytes.Cut(rest, []byte("\n")); reopened {
			err = r.emit(r.split(line, number)) // each might otherwise hold all the others again
		} else {
			err = r.feed(line, number)
		}
	}
	return err
}

// takeHeld returns the held text, which stays as it is for the batch that gets it.
func (r *rows) takeHeld() []byte {
	text := r.held.text
	r.held.text = text[len(text):]
	return text
}

// isComment reports whether a line starts like a comment, or like the fence around text from Markdown.
func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("```")) ||
		len(line) > 0 && line[0] == '#' && (len(line) == 1 || line[1] == ' ' || line[1] == '#')
}
