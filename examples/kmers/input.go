package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
)

// batchSize is how many keys go to the filter at a time.
const batchSize = 4096

// withFile passes read the file's text, gunzipped if need be. The parser could
// do that, but it takes some truncated files for whole ones.
func withFile(path string, read func(*bufio.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text := bufio.NewReader(file)
	if magic, _ := text.Peek(1); string(magic) == "\x1f" {
		unpacked, err := gzip.NewReader(text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		text = bufio.NewReader(unpacked)
	}
	if mark, _ := text.Peek(3); string(mark) == "\ufeff" {
		_, _ = text.Discard(3)
	}
	err = read(text)
	if _, unread := text.Peek(1); unread != nil && !errors.Is(unread, io.EOF) {
		err = unread // the cause, whatever read made of it
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// rereadable refuses a pipe, which a second pass would find empty.
func rereadable(paths ...string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s must be a regular file, because it is read more than once", path)
		}
	}
	return nil
}
