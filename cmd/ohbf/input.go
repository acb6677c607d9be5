package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
)

const (
	readSize     = 256 << 10 // little enough to stay in cache until its keys are hashed
	batchesAhead = 4
)

// input is the files that a command reads, and how it finds the keys in them.
type input struct {
	keys      keyFormat
	column    column
	delimiter string

	paths  []string
	size   int64 // of all the files, or 0 if any is a stream
	stream bool  // whether any can be read only once

	prints     bool // the command copies lines to standard output
	wholeLines bool // the command takes any line for a key, so none deserves a warning
}

// batch is the lines that arrived together, and their keys.
type batch struct {
	keys   [][]byte
	lines  [][]byte // the line or the row of each key
	asides []aside

	bytesRead int64  // from the files, up to here
	buffer    []byte // the text as it was read
	made      []byte // the keys and rows that are not found in it as they are
	keySpace  [][]byte
}

// aside is a row of CSV that has no key: a header, or a row whose cell is empty.
type aside struct {
	before int // the index of the line that follows it
	row    []byte
	header bool
}

func (in *input) addFlags(cmd *cobra.Command) {
	choiceFlag(cmd, &in.keys, "keys",
		"the keys' `FORMAT`: text, lower (ignores case), hex or int (default the filter's, or text)", keyFormats...)
	valueFlag(cmd, &in.column, "column", "read CSV, with the key in the column of this `NAME|N`, from 1", parseColumn)
	valueFlag(cmd, &in.delimiter, "delimiter", "the `CHAR` between CSV cells, or tab (default ,)", parseDelimiter, "tab")
}

var tableName = regexp.MustCompile(`(?i)\.[ct]sv(\.gz|\.zst)?$`)

// choose takes the files to read, and refuses those that cannot work before any work is done.
func (in *input) choose(paths []string) error {
	if in.delimiter != "" && in.column == (column{}) {
		return errors.New("--delimiter needs --column")
	}
	if in.paths = paths; len(paths) == 0 {
		in.paths = []string{"-"}
	}
	output, _ := os.Stdout.Stat() // if it is closed, it is the same as no file
	for _, path := range in.paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		if err != nil {
			continue // reading reports it, in its turn
		}
		if in.prints && info.Mode().IsRegular() && os.SameFile(info, output) {
			return fmt.Errorf("%s is also the output; write to another file", displayName(path))
		}
		if in.column == (column{}) && !in.wholeLines && tableName.MatchString(path) {
			warn("each whole line of %s is taken as a key; --column chooses one column", path)
		}
		in.size += info.Size()
		in.stream = in.stream || !info.Mode().IsRegular()
	}
	if in.stream {
		in.size = 0
	}
	return nil
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// count returns the number of keys in files that are not streams, and leaves them to be read again.
func (in input) count() (keys uint64, err error) {
	if slices.Contains(in.paths, "-") {
		start, err := os.Stdin.Seek(0, io.SeekCurrent)
		if err != nil {
			return 0, err
		}
		defer func() { _, _ = os.Stdin.Seek(start, io.SeekStart) }() // it has just worked
	}
	in.wholeLines = true // the second reading gives the warnings
	err = in.each(context.Background(), "counting", func(b *batch) error {
		keys += uint64(len(b.keys))
		return nil
	})
	return keys, err
}

// each calls use with every batch in order, while another goroutine reads the next. A batch
// is whatever whole lines have arrived, so a slow pipe never waits for one to fill. The lines
// before a bad one are used before the error is returned. After an error the program must end.
func (in *input) each(ctx context.Context, activity string, use func(*batch) error) error {
	typed := slices.Contains(in.paths, "-") && isTerminal(os.Stdin)
	if typed && isTerminal(os.Stderr) {
		say("reading keys from the terminal, one a line; end with Ctrl-D")
	}
	var bar *progress
	if isTerminal(os.Stderr) && !typed && (!in.prints || !isTerminal(os.Stdout)) {
		bar = startProgress(activity, in.size)
		defer showStatus("")
	}

	r := &reader{input: in, free: make(chan *batch, batchesAhead), full: make(chan *batch, batchesAhead)}
	for range batchesAhead {
		r.free <- new(batch)
	}
	go r.readAll()
	for ctx.Err() == nil {
		select {
		case b, more := <-r.full:
			if !more {
				return r.err
			}
			if err := use(b); err != nil {
				return err
			}
			bar.advance(b)
			r.free <- b
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// reader fills batches from the files.
type reader struct {
	*input
	free, full chan *batch
	err        error // set before full is closed

	file      *os.File
	bytesRead int64
}

func (r *reader) readAll() {
	defer close(r.full)
	for _, path := range r.paths {
		if err := r.readFile(path); err != nil {
			r.err = locate(displayName(path), err)
			return
		}
	}
}

// locate makes an error start with its file's name, and with its line's number if it has one.
func locate(name string, err error) error {
	if bad, ok := errors.AsType[*badLine](err); ok {
		return fmt.Errorf("%s:%d: %w", name, bad.number, bad.error)
	} else if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return fmt.Errorf("%s: %w", name, explainUnpacking(err))
}

// Read reads the current file, and counts its bytes.
func (r *reader) Read(buffer []byte) (int, error) {
	n, err := r.file.Read(buffer)
	r.bytesRead += int64(n)
	return n, err
}

func (r *reader) readFile(path string) (err error) {
	if r.file = os.Stdin; path != "-" {
		if r.file, err = os.Open(path); err != nil {
			return err
		}
		defer r.file.Close()
	}
	text, err := unpack(r)
	if err != nil {
		return err
	}
	p := newParser(r.input, displayName(path))
	var unfinished []byte
	for ended := false; !ended; {
		b := <-r.free
		b.buffer, err = readLines(text, append(b.buffer[:0], unfinished...))
		if ended = err == io.EOF; ended { //nolint:errorlint // a reader gives io.EOF itself
			b.buffer, err = append(b.buffer, '\n'), nil
		}
		rest, bad := p.parse(b)
		unfinished, b.bytesRead = append(unfinished[:0], rest...), r.bytesRead
		r.full <- b
		if bad != nil {
			return bad
		} else if err != nil {
			return err
		}
	}
	return p.finish()
}

// readLines appends to buffer until a line ends, or is too long.
func readLines(text io.Reader, buffer []byte) ([]byte, error) {
	for {
		start := len(buffer)
		buffer = slices.Grow(buffer, readSize)
		n, err := text.Read(buffer[start : start+readSize])
		buffer = buffer[:start+n]
		if err != nil || len(buffer) > maxLine || bytes.IndexByte(buffer[start:], '\n') >= 0 || bytes.IndexByte(buffer[start:], '\r') >= 0 {
			return buffer, err
		}
	}
}
