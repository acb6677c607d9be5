package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// filterMagic starts every filter's file: see docs/format.md.
const filterMagic = "\x89OHBF\r\n\x1a"

// maxWindow is the most memory that a zstd file may ask for. The zstd program has the same limit.
const maxWindow = 128 << 20

// maxLayers allows for text in an encoding, compressed more than once.
const maxLayers = 4

// layers are the formats that a file can be in, by its first bytes. The first match counts.
var layers = []struct {
	magic  string
	unwrap func(io.Reader) (io.Reader, error)
}{
	{"\x1f\x8b", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"\x28\xb5\x2f\xfd", unzstd},
	{"\x50\x2a\x4d\x18", unzstd}, // pzstd starts with a frame to skip
	{"\xff\xfe\x00\x00", decode(utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM))},
	{"\x00\x00\xfe\xff", decode(utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM))},
	{"\xff\xfe", decode(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM))},
	{"\xfe\xff", decode(unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM))},
	{filterMagic, refuse("a filter, where keys were expected; ohbf merge joins filters")},
	{"\xfd7zXZ\x00", refuse("compressed with xz; pipe it through xz -dc")},
	{"BZh91AY&SY", refuse("compressed with bzip2; pipe it through bzip2 -dc")},
	{"\x04\x22\x4d\x18", refuse("compressed with lz4; pipe it through lz4 -dc")},
	{"PK\x03\x04", refuse("a zip archive or a spreadsheet; unpack it, or save it as CSV")},
	{"PAR1\x15", refuse("a Parquet file; export the keys as text or CSV")},
}

func unzstd(r io.Reader) (io.Reader, error) {
	// With one goroutine, a decoder reads no further than it is asked to, and needs no closing.
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

func decode(from encoding.Encoding) func(io.Reader) (io.Reader, error) {
	return func(r io.Reader) (io.Reader, error) { return from.NewDecoder().Reader(r), nil }
}

func refuse(what string) func(io.Reader) (io.Reader, error) {
	return func(io.Reader) (io.Reader, error) { return nil, errors.New("this is " + what) }
}

// unpack returns the text in a file, decompressed, and in UTF-8 if it marks another encoding.
func unpack(file io.Reader) (io.Reader, error) {
	for range maxLayers {
		outer := bufio.NewReaderSize(&stickyReader{from: file}, 64<<10)
		file = outer
		var err error
		for _, layer := range layers {
			if startsWith(outer, layer.magic) {
				if file, err = layer.unwrap(outer); err != nil {
					return nil, err
				}
				break
			}
		}
		if file == outer {
			return outer, nil
		}
	}
	return nil, errors.New("it is compressed too many times over")
}

// startsWith waits for no byte past the first that differs, so a short line on a slow pipe goes through.
func startsWith(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if start, _ := r.Peek(n); string(start) != magic[:n] {
			return false
		}
	}
	return true
}

// stickyReader repeats its first error, which a peek would otherwise use up.
type stickyReader struct {
	from io.Reader
	err  error
}

func (s *stickyReader) Read(buffer []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.from.Read(buffer)
	}
	return n, s.err
}

// explainUnpacking puts a decompressor's error in a user's terms.
func explainUnpacking(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the compressed data is cut short")
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zstd.ErrMagicMismatch):
		return errors.New("the compressed data is damaged, or has something else after it")
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("it needs a zstd window of over %d MiB; pipe it through zstd -dc --long=31", maxWindow>>20)
	}
	return err
}
