package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"
)

// A file is a header, the bits and a checksum of both. The header and the bits
// are each padded with zeros to whole lines. docs/format.md is the reference.
const (
	magic         = "\x89OHBF\r\n\x1a"
	formatVersion = 1
	lineSize      = 64
	checksumSize  = 8
)

// Offsets of the header's fields.
const (
	atVersion  = 8
	atLayout   = 12
	atHash     = 13
	atK        = 14
	atSeed     = 16
	atBlocks   = 24
	atBitCount = 32
	atLen      = 40
	atChecksum = 56
	atSizes    = 64
)

var le = binary.LittleEndian

func wholeLines(size uint64) uint64 { return (size + lineSize - 1) &^ (lineSize - 1) }

const maxHeaderSize = atSizes + 8*MaxK

func headerSize(k int) uint64 { return wholeLines(atSizes + 8*uint64(k)) }

func (s Shape) headerSize() uint64 { return headerSize(len(s.sizes)) }

func (s Shape) checksumOffset() uint64 { return s.headerSize() + wholeLines(s.ByteCount()) }

// FileSize returns the number of bytes in a saved filter of this shape.
func (s Shape) FileSize() uint64 { return s.checksumOffset() + checksumSize }

// encodeHeader writes a header to the start of zeroed room, and returns it.
func encodeHeader(room []byte, s Shape, length uint64) []byte {
	header := room[:s.headerSize()]
	copy(header, magic)
	le.PutUint32(header[atVersion:], formatVersion)
	header[atLayout], header[atHash] = byte(s.layout), byte(s.hash)
	le.PutUint16(header[atK:], uint16(len(s.sizes)))
	le.PutUint64(header[atSeed:], s.seed)
	le.PutUint64(header[atBlocks:], s.blocks)
	le.PutUint64(header[atBitCount:], s.BitCount())
	le.PutUint64(header[atLen:], length)
	for i, m := range s.sizes {
		le.PutUint64(header[atSizes+8*i:], m)
	}
	le.PutUint64(header[atChecksum:], xxh3.Hash(header)) // its own field is still zero
	return header
}

// readHeader reads exactly one header into room. It checks only as much as it
// needs to know the header's length.
func readHeader(r io.Reader, room *[maxHeaderSize]byte) error {
	n, err := io.ReadFull(r, room[:atSizes])
	if seen := min(n, len(magic)); string(room[:seen]) != magic[:seen] {
		return failure(ErrCorrupt, "this is not an ohbf file: it starts with %q", string(room[:seen]))
	}
	if errors.Is(err, io.EOF) { // lets a reader of several filters find the end
		return failure(ErrCorrupt, "there is no data: %w", err)
	}
	if err != nil {
		return truncated(err)
	}
	if version := le.Uint32(room[atVersion:]); version > formatVersion {
		return failure(ErrUnsupported, "format version %d is newer than version %d, which this library reads", version, formatVersion)
	}
	k, err := decodeK(room[:])
	if err != nil {
		return err
	}
	_, err = io.ReadFull(r, room[atSizes:headerSize(k)])
	return truncated(err)
}

func decodeK(header []byte) (int, error) {
	k := int(le.Uint16(header[atK:]))
	if k > MaxK {
		return 0, failure(ErrCorrupt, "k is %d; the limit is %d", k, MaxK)
	}
	return k, nil
}

// decodeHeader returns the shape and the len in the header at the start of data.
func decodeHeader(data []byte) (Shape, uint64, error) {
	k, err := decodeK(data)
	if err != nil {
		return Shape{}, 0, err
	}
	header, length := data[:headerSize(k)], le.Uint64(data[atLen:])
	var sizes [MaxK]uint64
	for i := range k {
		sizes[i] = le.Uint64(header[atSizes+8*i:])
	}
	stated := parameters{
		layout: Layout(header[atLayout]), hash: Hash(header[atHash]),
		seed: le.Uint64(header[atSeed:]), blocks: le.Uint64(header[atBlocks:]), sizes: sizes[:k],
	}
	var room [maxHeaderSize]byte
	s, problem := stated.shape()
	if problem == nil && length <= maxLen && bytes.Equal(header, encodeHeader(room[:], s, length)) {
		return s, length, nil
	}
	return Shape{}, 0, whatIsWrong(header, stated, problem)
}

// whatIsWrong explains a header that is not the one its fields call for.
func whatIsWrong(header []byte, stated parameters, problem error) error {
	unsealed := bytes.Clone(header)
	clear(unsealed[atChecksum:atSizes])
	switch length := le.Uint64(header[atLen:]); {
	case le.Uint64(header[atChecksum:]) != xxh3.Hash(unsealed):
		return failure(ErrCorrupt, "the header does not match its checksum")
	case !stated.layout.known():
		return failure(ErrUnsupported, "unknown layout %d", stated.layout)
	case !stated.hash.known():
		return failure(ErrUnsupported, "unknown hash %d", stated.hash)
	case problem != nil:
		return failure(ErrCorrupt, "%w", problem)
	case length > maxLen:
		return failure(ErrCorrupt, "len is %d; the limit is 2^63-1", length)
	}
	return failure(ErrCorrupt, "the header's version, bit count or padding is wrong")
}

// checksum sums data as it arrives.
type checksum struct {
	data   []byte
	done   int
	stream *xxh3.Hasher // nil if the data arrives at once, as a small filter's does
	value  uint64       // set once all the data is in
}

func (c *checksum) advanceTo(end int) {
	if c.done == 0 && end == len(c.data) {
		c.value = xxh3.Hash(c.data)
		return
	}
	if c.stream == nil {
		c.stream = xxh3.New()
	}
	_, _ = c.stream.Write(c.data[c.done:end]) // never fails
	if c.done = end; end == len(c.data) {
		c.value = c.stream.Sum64()
	}
}

// truncated turns the end of the data into ErrCorrupt, and passes on the rest.
func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return failure(ErrCorrupt, "the data is truncated: %w", io.ErrUnexpectedEOF)
	}
	return err
}
