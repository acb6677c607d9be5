package main

import (
	"bufio"
	"compress/bzip2"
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
	magic  string // in which ? is any byte from the digit 1 up, so no line ending
	unwrap func(io.Reader) (io.Reader, error)
}{
	{"\x1f\x8b", ungzip},
	{"\x28\xb5\x2f\xfd", unzstd},
	{"?\x2a\x4d\x18", unzstd}, // a frame to skip, as pzstd writes
	{"BZh?1AY&SY", unbzip2},
	{"BZh?\x17rE8P\x90", unbzip2}, // with nothing in it
	{"\xff\xfe\x00\x00", decode(utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM))},
	{"\x00\x00\xfe\xff", decode(utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM))},
	{"\xff\xfe", decode(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM))},
	{"\xfe\xff", decode(unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM))},
	{filterMagic, refuse("a filter, where keys were expected; check -f takes several filters, and merge joins them")},
	{"\xfd7zXZ\x00", refuse("compressed with xz; pipe it through xz -dc")},
	{"\x5d\x00\x00", refuse("compressed with lzma; pipe it through xz -dc")},
	{"LZIP\x01", refuse("compressed with lzip; pipe it through lzip -dc")},
	{"\x1f\x9d", refuse("compressed with compress; pipe it through gzip -dc")},
	{"\x02\x21\x4c\x18", refuse("compressed with lz4; pipe it through lz4 -dc")},
	{"\x04\x22\x4d\x18", refuse("compressed with lz4; pipe it through lz4 -dc")},
	{"PK\x03\x04", refuse("a zip archive or a spreadsheet; unpack it, or save it as CSV")},
	{"7z\xbc\xaf\x27\x1c", refuse("a 7z archive; pipe it through 7z x -so")},
	{"Rar!\x1a\x07", refuse("a RAR archive; unpack it")},
	{"\xd0\xcf\x11\xe0", refuse("an Office document, such as an .xls file; save it as CSV")},
	{"SQLite format 3\x00", refuse("an SQLite database; export the keys as text or CSV")},
	{"ARROW1\x00", refuse("an Arrow file; export the keys as text or CSV")},
	{"PAR1\x15", refuse("a Parquet file; export the keys as text or CSV")},
}

func unbzip2(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }

// gzipReader reads gzip members one after another. Left to do that itself, the library takes
// a file that is cut inside a member's name for a whole one.
type gzipReader struct {
	gzip.Reader
	from *bufio.Reader
}

func ungzip(r io.Reader) (io.Reader, error) {
	z := &gzipReader{from: bufio.NewReader(r)}
	return z, z.nextMember()
}

func (z *gzipReader) nextMember() error {
	if _, err := z.from.Peek(1); err != nil {
		return err
	}
	err := z.Reset(z.from)
	if z.Multistream(false); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (z *gzipReader) Read(buffer []byte) (int, error) {
	for {
		n, err := z.Reader.Read(buffer)
		if !errors.Is(err, io.EOF) {
			return n, err
		} else if n > 0 {
			return n, nil // without waiting for the next member
		} else if err = z.nextMember(); err != nil {
			return 0, err
		}
	}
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
	for i, want := range []byte(magic) {
		if start, _ := r.Peek(i + 1); len(start) <= i || start[i] != want && (want != '?' || start[i] < '1') {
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
