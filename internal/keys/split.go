package keys

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Splitter holds keys whose bounds have to be worked out before they can be
// hashed. It hands them out as strings, a list at a time, without copying their
// bytes. Make one with SplitPadded, SplitSeparated or SplitSpans.
type Splitter struct {
	encoding encoding
	left     int // keys not yet handed out

	data  []byte
	width int
	spans []Span

	// The state of the search for separators, which goes 64 bytes at a time.
	separator byte
	start     int    // where the next key starts
	scanned   int    // where the last 64 bytes that were searched start
	ends      uint64 // the separators in those bytes that no key has ended at yet
}

type encoding uint8

const (
	padded encoding = iota
	separated
	spans
)

// Span is a key outside Go's memory. An empty one may have any address.
type Span struct{ Address, Len uintptr }

// bytes gives an empty key no address, since Go aborts on finding an invalid one.
func (s Span) bytes() []byte {
	if s.Len == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, s.Address)), s.Len)
}

// SplitPadded takes keys of width bytes each, less their trailing zero bytes.
func SplitPadded(data []byte, width int) Splitter {
	return Splitter{encoding: padded, left: len(data) / width, data: data, width: width}
}

// SplitSeparated takes keys with one separator between each two.
func SplitSeparated(data []byte, separator byte) Splitter {
	left := bytes.Count(data, []byte{separator}) + 1
	return Splitter{encoding: separated, left: left, data: data, separator: separator, scanned: -64}
}

// SplitSpans takes keys that lie anywhere.
func SplitSpans(list []Span) Splitter { return Splitter{encoding: spans, left: len(list), spans: list} }

// Left returns the number of keys that Next has not yet handed out.
func (s *Splitter) Left() int { return s.left }

// Next fills room with the next keys, and returns the part that it filled.
func (s *Splitter) Next(room []string) []string {
	list := room[:min(len(room), s.left)]
	switch s.encoding {
	case padded:
		s.nextPadded(list)
	case separated:
		s.nextSeparated(list)
	case spans:
		s.nextSpans(list)
	}
	s.left -= len(list)
	return list
}

func view(key []byte) string { return unsafe.String(unsafe.SliceData(key), len(key)) }

func (s *Splitter) nextPadded(list []string) {
	data, width := s.data, s.width
	for i := range list {
		list[i], data = view(bytes.TrimRight(data[:width], "\x00")), data[width:]
	}
	s.data = data
}

func (s *Splitter) nextSpans(list []string) {
	for i, span := range s.spans[:len(list)] {
		list[i] = view(span.bytes())
	}
	s.spans = s.spans[len(list):]
}

func (s *Splitter) nextSeparated(list []string) {
	text, start, scanned, ends := view(s.data), s.start, s.scanned, s.ends
	for i := range list {
		for ends == 0 {
			if scanned += 64; scanned > len(text) { // the caller has changed the data since it was counted
				panic("keys: the separators changed during the call")
			}
			ends = endsIn(s.data[scanned:], s.separator)
		}
		end := scanned + bits.TrailingZeros64(ends)
		list[i], start, ends = text[start:end], end+1, ends&(ends-1)
	}
	s.start, s.scanned, s.ends = start, scanned, ends
}

// endsIn sets bit i if a key ends at byte i of the first 64: at a separator, or
// at the end of the data. Searching for each separator in turn would cost a
// mispredicted branch a key.
func endsIn(data []byte, separator byte) (ends uint64) {
	if len(data) < 64 {
		for i, b := range data {
			if b == separator {
				ends |= 1 << i
			}
		}
		return ends | 1<<len(data)
	}
	const low7, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	line, pattern := (*[64]byte)(data), uint64(separator)*0x0101010101010101
	for i := 56; i >= 0; i -= 8 {
		x := binary.LittleEndian.Uint64(line[i:]) ^ pattern
		zeros := ^(x&low7 + low7 | x | low7) // the top bit of each byte of x that is zero
		ends = ends<<8 | zeros*gather>>56
	}
	return ends
}
