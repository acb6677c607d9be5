package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// fieldPatience is how many records a file may start with before it has shown every field.
const fieldPatience = 1000

// fields hands a parser the keys in one file of JSON Lines.
type fields struct {
	parser *parser
	names  []string
	seen   []bool
	count  int // of records
	first  candidate

	line    bytes.Buffer
	decoder jsontext.Decoder
	path    []byte   // of the member in hand
	values  [][]byte // in JSON, and then as text
	decoded []byte
}

func newFields(p *parser, names []string) *fields {
	return &fields{parser: p, names: names, seen: make([]bool, len(names)), values: make([][]byte, len(names))}
}

// lenient has the last of two members with one name count, as it does in jq and Python.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func (f *fields) feed(line []byte, number int) error {
	if len(trimSpaces(line)) == 0 {
		return nil
	} else if err := f.pick(line); err != nil {
		return fmt.Errorf("%s is not a JSON object on one line: %w", excerpt(line), err)
	}
	if f.count++; f.count == 1 {
		f.first = candidate{text: bytes.Clone(line), number: number}
	} else if f.count == fieldPatience && slices.Contains(f.seen, false) {
		return f.finish()
	}
	f.decoded = f.decoded[:0]
	missing := 0
	for i, value := range f.values {
		switch kind := jsontext.Value(value).Kind(); {
		case value == nil || kind == 'n':
			f.values[i] = nil
			missing++
		case kind == '"':
			f.values[i] = f.decode(value)
		case kind != '0' || bytes.ContainsAny(value, ".eE"):
			return fmt.Errorf("the field %q is %s, which is neither a string nor an integer", f.names[i], excerpt(value))
		}
	}
	// A row with a null is null, as in the libraries. With windows, the other fields still have theirs.
	if missing == len(f.values) || missing > 0 && !f.parser.in.keys.hasWindows() {
		f.parser.addAside(line, false)
		return nil
	}
	return f.parser.addKey(line, number, f.values...)
}

func (f *fields) finish() error {
	if i := slices.Index(f.seen, false); i >= 0 && f.count > 0 {
		return atLine(f.first.number, fmt.Errorf("the field %q is in none of the first %s; this one is %s",
			f.names[i], counted(uint64(f.count), "record"), excerpt(f.first.text)))
	}
	return nil
}

// pick checks the whole of a line, and finds the values in it.
func (f *fields) pick(line []byte) error {
	clear(f.values)
	f.line = *bytes.NewBuffer(line)
	if f.decoder.Reset(&f.line, lenient...); f.decoder.PeekKind() == '[' {
		return errors.New("jq -c '.[]' turns an array into such lines")
	} else if f.decoder.PeekKind() != '{' {
		return errors.New("it does not start with {")
	}
	err := f.walk(line, 0)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short, or goes on in the next line, which jq -c would join to it")
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("%w, at byte %d", syntax.Err, syntax.ByteOffset+1)
	} else if err == nil && len(trimSpaces(line[f.decoder.InputOffset():])) > 0 {
		return errors.New("there is more after the object")
	}
	return err
}

// walk reads an object. So many bytes of the path lead to it.
func (f *fields) walk(line []byte, parent int) error {
	d := &f.decoder
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadValue()
		if err != nil {
			return err
		}
		f.path, _ = jsontext.AppendUnquote(f.path[:parent], name) // a name that is not Unicode matches none
		wanted, leadsOn := false, false
		for _, name := range f.names {
			if len(name) >= len(f.path) && name[:len(f.path)] == string(f.path) {
				wanted, leadsOn = wanted || len(name) == len(f.path), leadsOn || strings.HasPrefix(name[len(f.path):], ".")
			}
		}
		if leadsOn && !wanted && d.PeekKind() == '{' {
			f.path = append(f.path, '.')
			if err := f.walk(line, len(f.path)); err != nil {
				return err
			}
			continue
		}
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		for i, name := range f.names {
			if end := int(d.InputOffset()); wanted && name == string(f.path) {
				f.values[i], f.seen[i] = line[end-len(value):end], true
			}
		}
	}
	_, err := d.ReadToken()
	return err
}

// decode returns a string's text. One that is not Unicode stays as it is written, since decoding
// would make it equal to others, unless the filter looks only at its words.
func (f *fields) decode(value []byte) []byte {
	if bytes.IndexByte(value, '\\') >= 0 {
		start := len(f.decoded)
		var err error
		if f.decoded, err = jsontext.AppendUnquote(f.decoded, value); err == nil || f.parser.in.keys.hasWindows() {
			return f.decoded[start:]
		}
	}
	return value[1 : len(value)-1]
}
