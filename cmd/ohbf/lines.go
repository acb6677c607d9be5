package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
)

// maxLine is the most bytes in a line, or in a row of CSV. It bounds the memory that input takes.
const maxLine = 16 << 20

// byteOrderMark may start any line of files that were joined.
const byteOrderMark = "\ufeff"

// badLine is an error in a line of input.
type badLine struct {
	number int
	error
}

// parser finds the keys in one file's text.
type parser struct {
	name     string
	keys     keyFormat
	table    *table // nil unless the text is CSV
	asItIs   bool   // whether a line is its own key
	maySpace bool   // whether a key may have a space at one end without a warning

	number  int  // of the last line
	afterCR bool // whether the text so far ends in CR, so that an LF belongs to it
}

func newParser(in *input, name string) *parser {
	p := &parser{name: name, keys: cmp.Or(in.keys, textKeys)}
	if in.column != (column{}) {
		p.table = newTable(in.column, in.delimiter)
	}
	p.asItIs = p.table == nil && p.keys == textKeys
	p.maySpace = in.counting || in.wholeLines && p.table == nil || p.keys != textKeys
	return p
}

// parseAll finds the keys in each batch, up to the first error.
func parseAll(read <-chan *batch, parsed chan<- *batch) {
	defer close(parsed)
	for b := range read {
		err := cmp.Or(b.err, b.parser.parse(b))
		b.err = err
		if parsed <- b; err != nil {
			return
		}
	}
}

func (p *parser) parse(b *batch) error {
	b.lines, b.keySpace, b.asides, b.made = b.lines[:0], b.keySpace[:0], b.asides[:0], b.made[:0]
	err := p.splitLines(b)
	if b.keys = b.keySpace; p.asItIs {
		b.keys = b.lines
	}
	if err == nil && b.endsFile && p.table != nil {
		return p.table.finish()
	}
	return err
}

// splitLines takes the lines in a batch's buffer, which end in LF, CRLF or CR.
func (p *parser) splitLines(b *batch) error {
	text := b.buffer
	start, nextLF, nextCR := 0, -1, -1
	for start < len(text) {
		if nextCR < start {
			nextCR = find(text, start, '\r')
		}
		if nextLF < start {
			nextLF = find(text, start, '\n')
		}
		end := min(nextLF, nextCR)
		line, endsCRLF := text[start:end], p.afterCR && nextLF == start
		start, p.afterCR = end+1, end == nextCR
		if endsCRLF {
			continue
		}
		p.number++
		if p.asItIs && isOrdinary(line) {
			b.lines = append(b.lines, line)
		} else if err := p.take(b, line); err != nil {
			return err
		}
	}
	return nil
}

// find returns the index of the first c from start on, or else the length of the text.
func find(text []byte, start int, c byte) int {
	if i := bytes.IndexByte(text[start:], c); i >= 0 {
		return start + i
	}
	return len(text)
}

// isOrdinary reports that a line needs none of the care that take gives.
func isOrdinary(line []byte) bool {
	return len(line) > 0 && len(line) <= maxLine && line[0] > ' ' && line[0] != byteOrderMark[0] && line[len(line)-1] > ' '
}

func (p *parser) take(b *batch, line []byte) error {
	for bytes.HasPrefix(line, []byte(byteOrderMark)) {
		line = line[len(byteOrderMark):]
	}
	var err error
	number := p.number
	switch {
	case len(line) > maxLine:
		err = fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)
	case len(line) > 0 && (line[0] == 0 || line[len(line)-1] == 0):
		err = errors.New("the line starts or ends with a NUL byte, as binary data and UTF-16 without a byte-order mark do; convert it to lines of UTF-8")
	case p.table != nil:
		err = p.takeTableLine(b, line)
		number = p.table.row.number
	case len(trimSpaces(line)) > 0:
		err = p.addKey(b, line, line)
	}
	if _, located := errors.AsType[*badLine](err); err == nil || located {
		return err
	}
	return &badLine{number, err}
}

func (p *parser) takeTableLine(b *batch, line []byte) error {
	role, err := p.table.feed(line, p.number)
	if err != nil || role == noRow {
		return err
	}
	row := line
	if p.table.row.number != p.number { // it has several lines
		b.made = append(b.made, p.table.row.text...)
		row = b.made[len(b.made)-len(p.table.row.text):]
	}
	if key := p.table.key(); role == dataRow && len(trimSpaces(key)) > 0 {
		return p.addKey(b, row, key)
	}
	b.asides = append(b.asides, aside{before: len(b.lines), row: row, header: role == headerRow})
	return nil
}

// addKey adds a line to the batch, with the key that some text in it stands for.
func (p *parser) addKey(b *batch, line, text []byte) error {
	if !p.maySpace && (isSpace(text[0]) || isSpace(text[len(text)-1])) {
		p.maySpace = true
		warn("%s:%d: the spaces around %s are part of the key; a filter built with --keys lower ignores them",
			p.name, p.number, excerpt(text))
	}
	if !p.asItIs {
		made, err := p.keys.appendKey(b.made, text)
		if err != nil {
			return p.advise(err)
		}
		b.keySpace, b.made = append(b.keySpace, made[len(b.made):]), made
	}
	b.lines = append(b.lines, line)
	return nil
}

// advise adds the likeliest cure to the error for a key that cannot be read.
func (p *parser) advise(err error) error {
	if p.number == 1 {
		return fmt.Errorf("%w; if this is a header, give the column's name to --column", err)
	}
	return err
}
