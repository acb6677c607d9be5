package main

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// readSize is little enough for a batch to stay in cache until its keys are hashed.
const readSize = 256 << 10

// reader fills free batches with text from the files.
type reader struct {
	free <-chan *batch
	read chan<- *batch

	file      *os.File
	bytesRead int64
}

func (r *reader) readAll(in *input) {
	defer close(r.read)
	for _, path := range in.paths {
		p := newParser(in, displayName(path))
		if err := r.readFile(path, p); err != nil {
			b := <-r.free
			*b = batch{parser: p, err: explainUnpacking(err)}
			r.read <- b
			return
		}
	}
}

// Read reads the current file, and counts its bytes.
func (r *reader) Read(buffer []byte) (int, error) {
	n, err := r.file.Read(buffer)
	r.bytesRead += int64(n)
	return n, err
}

func (r *reader) readFile(path string, p *parser) (err error) {
	if r.file = os.Stdin; path != "-" {
		if r.file, err = os.Open(path); err != nil {
			return err
		}
		defer r.file.Close()
	}
	text, err := unpack(r)
	var unfinished []byte
	for err == nil {
		b := <-r.free
		b.buffer, err = readLines(text, append(b.buffer[:0], unfinished...))
		b.endsFile = err == io.EOF //nolint:errorlint // a reader gives io.EOF itself
		end := bytes.LastIndexAny(b.buffer, "\r\n") + 1
		if b.endsFile || len(b.buffer)-end > maxLine { // the parser refuses such a line
			b.buffer = append(b.buffer, '\n')
			end = len(b.buffer)
		}
		unfinished = append(unfinished[:0], b.buffer[end:]...)
		b.buffer, b.bytesRead, b.parser = b.buffer[:end], r.bytesRead, p
		ended := b.endsFile
		if r.read <- b; ended {
			return nil
		}
	}
	return err
}

// readLines appends to buffer until a line ends, or is too long.
func readLines(text io.Reader, buffer []byte) ([]byte, error) {
	for {
		start := len(buffer)
		buffer = slices.Grow(buffer, readSize)
		n, err := text.Read(buffer[start : start+readSize])
		buffer = buffer[:start+n]
		if err != nil || len(buffer) > maxLine || bytes.ContainsAny(buffer[start:], "\r\n") {
			return buffer, err
		}
	}
}
