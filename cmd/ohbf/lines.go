package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/ohbf/ohbf/ohbf"
)

// maxLine is the most bytes in a line, or in a row of CSV. It bounds the memory that input takes.
const maxLine = 16 << 20

// encodingLines is how far into a list its encoding is checked, since that takes time.
const encodingLines = 100_000

// byteOrderMark may start any line of files that were joined.
const byteOrderMark = "\ufeff"

// badLine is an error in a line of input.
type badLine struct {
	number int
	error
}

// atLine gives an error its line's number, unless it has one.
func atLine(number int, err error) error {
	if err == nil {
		return nil
	} else if _, located := errors.AsType[*badLine](err); located {
		return err
	}
	return &badLine{number, err}
}

// parser finds the keys in one file's text.
type parser struct {
	name   string
	isLast bool // of the files
	in     *input

	// If the text is not plain lines, one of these finds its records.
	table     *table
	fields    *fields
	sequences *sequences

	batch  *batch // the one in hand
	asItIs bool   // whether each of its lines is its own key

	number  int  // of the last line
	midLine bool // whether the text so far ends within it, as only sequences can
	afterCR bool // whether the text so far ends in CR, so that an LF belongs to it

	hasKeys                   bool
	toldSpaces, toldEncodings bool
}

func newParser(in *input, path string) *parser {
	p := &parser{name: displayName(path), in: in}
	if len(in.fields) > 0 {
		p.fields = newFields(p, in.fields)
	} else if t := &in.table; len(t.columns) > 0 || t.wholeRows || t.quotes != quotesOff && tableName.MatchString(path) {
		p.table = newTable(p, t)
	} else if in.isDNA {
		p.sequences = &sequences{parser: p}
	}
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
	b.empty()
	in := p.in
	p.batch, p.asItIs = b, len(in.table.columns) == 0 && p.fields == nil && p.sequences == nil && in.sample == nil && in.keys.keepsText()
	err := p.splitLines(b)
	switch {
	case err != nil || !b.endsFile:
	case p.table != nil:
		err = p.table.finish()
	case p.fields != nil:
		err = p.fields.finish()
	case p.sequences != nil:
		err = p.sequences.finish()
	}
	if b.endsFile && p.isLast && in.sample != nil {
		p.endSample()
	}
	if b.keys = b.keySpace; p.asItIs {
		b.keys = b.lines
	}
	return err
}

// splitLines takes the lines in a batch's buffer, which end in LF, CRLF or CR.
func (p *parser) splitLines(b *batch) error {
	text := b.buffer
	start, nextLF, nextCR := 0, -1, -1
	quick := p.asItIs && p.in.windowCounter == nil && (p.table == nil || p.table.begun && !p.table.holding() && bytes.IndexByte(text, '"') < 0) &&
		(p.number > encodingLines || p.toldEncodings || utf8.Valid(text))
	for start < len(text) {
		if nextCR < start {
			nextCR = find(text, start, '\r')
		}
		if nextLF < start {
			nextLF = find(text, start, '\n')
		}
		end := min(nextLF, nextCR)
		line, endsCRLF := text[start:end], p.afterCR && nextLF == start
		start, p.afterCR = end+1, end == nextCR && end < len(text)
		if endsCRLF {
			continue
		} else if !p.midLine {
			p.number++
		}
		if quick && p.hasKeys && isOrdinary(line) {
			b.lines = append(b.lines, line)
		} else if err := p.take(line, end < len(text)); err != nil {
			return atLine(p.number, err)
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

// take deals with a line, or with a piece of one that may not end it.
func (p *parser) take(line []byte, ends bool) error {
	starts := !p.midLine
	p.midLine = !ends
	for bytes.HasPrefix(line, []byte(byteOrderMark)) {
		line = line[len(byteOrderMark):]
	}
	switch {
	case len(line) > maxLine:
		return fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)
	case len(line) > 0 && (line[0] == 0 || line[len(line)-1] == 0):
		return errors.New("the line starts or ends with a NUL byte, as binary data and UTF-16 without a byte-order mark do; convert it to lines of UTF-8")
	case p.table != nil:
		return p.table.feed(line, p.number)
	case p.fields != nil:
		return p.fields.feed(line, p.number)
	case p.sequences != nil:
		return p.sequences.feed(line, starts, ends)
	}
	return p.addLine(line, p.number)
}

// addLine adds a line or a row that stands for a key as a whole, unless it is blank.
func (p *parser) addLine(line []byte, number int) error {
	if len(trimSpaces(line)) == 0 {
		return nil
	}
	return p.addKey(line, number, line)
}

// addKey adds a line to the batch, with the key that one or more texts in it stand for.
func (p *parser) addKey(line []byte, number int, texts ...[]byte) error {
	if p.warns() {
		for _, text := range texts {
			p.warnOfSurprises(text, number)
		}
	}
	if s := p.in.sample; s != nil {
		if s.add(texts[0]) {
			p.endSample()
		}
	} else if err := p.appendKey(line, texts...); err != nil {
		return p.advise(err, line)
	}
	p.hasKeys = true
	return nil
}

func (p *parser) appendKey(line []byte, texts ...[]byte) error {
	b := p.batch
	if counter := p.in.windowCounter; counter != nil {
		for _, text := range texts {
			_, _ = counter.Write(text) // it never fails
			counter.Break()
		}
	} else if !p.asItIs {
		made, err := p.in.keys.appendKey(b.made, texts...)
		if err != nil {
			return err
		}
		b.keySpace, b.made = append(b.keySpace, made[len(b.made):]), made
	}
	b.lines = append(b.lines, line)
	return nil
}

// addAside adds a row that has no key.
func (p *parser) addAside(row []byte, header bool) {
	p.batch.asides = append(p.batch.asides, aside{before: len(p.batch.lines), row: row, header: header})
}

// warns reports whether keys are text in which what cannot be seen may come as a surprise.
func (p *parser) warns() bool {
	format := p.in.keys.Format
	return !p.in.counting && (format == ohbf.Lower || format.Window() > 0 && !p.hasKeys ||
		format == ohbf.Text && (!p.in.wholeLines || len(p.in.table.columns) > 0))
}

// warnOfSurprises tells, once for each file, of keys that differ from those that they look like.
func (p *parser) warnOfSurprises(text []byte, number int) {
	keys := &p.in.keys
	if keys.hasWindows() {
		if p.fields == nil && bytes.HasPrefix(text, []byte(`{"`)) {
			warn("%s:%d: the windows come from the whole line of JSON; --field chooses its text", p.name, number)
		}
		return
	}
	if !p.toldSpaces && keys.Format == ohbf.Text && p.fields == nil && len(trimSpaces(text)) < len(text) && (p.in.sample == nil || digestIn(text) == "") {
		p.toldSpaces = true
		warn("%s:%d: the spaces around %s are part of the key; a filter built with --keys lower ignores them", p.name, number, excerpt(text))
	}
	if !p.toldEncodings && number <= encodingLines && !utf8.Valid(text) {
		p.toldEncodings = true
		warn("%s:%d: %s is not UTF-8, so it differs from the same text in UTF-8; iconv -f cp1252 converts a Windows file", p.name, number, excerpt(text))
	}
	if !p.hasKeys && !p.in.format.given && p.in.sample == nil && keys.Columns == 1 {
		if digest := digestIn(text); digest != "" && len(digest) < len(trimSpaces(text)) {
			warn("%s:%d: the filter holds text, so all of %s is the key; one built from a list of digests finds the digest", p.name, number, excerpt(text))
		}
	}
}

// advise adds the likeliest cure to the error for a key that cannot be read.
func (p *parser) advise(err error, line []byte) error {
	if p.hasKeys || p.fields != nil || digestIn(line) != "" || p.table != nil && p.table.header != nil {
		return err
	} else if bytes.HasPrefix(line, []byte("{")) {
		return fmt.Errorf("%w; if this is JSON, choose a field with --field", err)
	} else if len(p.in.table.columns) == 0 && usualDelimiter(line) != "" {
		return fmt.Errorf("%w; if this is a table, choose a column with --column", err)
	}
	return fmt.Errorf("%w; if this is a header, give the column's name to --column", err)
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func trimSpaces(text []byte) []byte { return trimEnd(trimStart(text)) }

func trimStart(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func trimEnd(text []byte) []byte {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}
