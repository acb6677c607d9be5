package ohbf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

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

func headerSize(k int) uint64 { return wholeLines(atSizes + 8*uint64(k)) }

func (s shape) headerSize() uint64 { return headerSize(len(s.sizes)) }

func (s shape) fileSize() uint64 { return s.headerSize() + wholeLines(s.byteCount()) + checksumSize }

func encodeHeader(s shape, length uint64) []byte {
	header := make([]byte, s.headerSize())
	copy(header, magic)
	le.PutUint32(header[atVersion:], formatVersion)
	header[atLayout], header[atHash] = byte(s.layout), byte(s.hash)
	le.PutUint16(header[atK:], uint16(len(s.sizes)))
	le.PutUint64(header[atSeed:], s.seed)
	le.PutUint64(header[atBlocks:], s.blocks)
	le.PutUint64(header[atBitCount:], s.bitCount())
	le.PutUint64(header[atLen:], length)
	for i, m := range s.sizes {
		le.PutUint64(header[atSizes+8*i:], m)
	}
	le.PutUint64(header[atChecksum:], headerChecksum(header))
	return header
}

// headerChecksum covers the header with its own field taken as zero.
func headerChecksum(header []byte) uint64 {
	header = slices.Clone(header)
	clear(header[atChecksum:atSizes])
	return xxh3.Hash(header)
}

// readHeader reads exactly one header, and returns its valid shape and its len.
func readHeader(r io.Reader) (shape, uint64, error) {
	header := make([]byte, atSizes)
	n, err := io.ReadFull(r, header)
	if seen := min(n, len(magic)); string(header[:seen]) != magic[:seen] {
		return shape{}, 0, failure(ErrCorrupt, "this is not an ohbf file: it starts with %q", header[:seen])
	}
	if errors.Is(err, io.EOF) { // lets a reader of several filters find the end
		return shape{}, 0, failure(ErrCorrupt, "there is no data: %w", err)
	}
	if err != nil {
		return shape{}, 0, truncated(err)
	}
	if version := le.Uint32(header[atVersion:]); version > formatVersion {
		return shape{}, 0, failure(ErrUnsupported, "format version %d is newer than version %d, which this library reads", version, formatVersion)
	}
	k := int(le.Uint16(header[atK:]))
	if k > maxK {
		return shape{}, 0, failure(ErrCorrupt, "k is %d; the limit is %d", k, maxK)
	}
	header = append(header, make([]byte, headerSize(k)-atSizes)...)
	if _, err := io.ReadFull(r, header[atSizes:]); err != nil {
		return shape{}, 0, truncated(err)
	}
	return decodeHeader(header, k)
}

func decodeHeader(header []byte, k int) (shape, uint64, error) {
	s := shape{
		layout: Layout(header[atLayout]), hash: Hash(header[atHash]),
		seed: le.Uint64(header[atSeed:]), blocks: le.Uint64(header[atBlocks:]),
		sizes: make([]uint64, k),
	}
	for i := range s.sizes {
		s.sizes[i] = le.Uint64(header[atSizes+8*i:])
	}
	length := le.Uint64(header[atLen:])
	var err error
	switch problem := s.validate(); {
	case le.Uint64(header[atChecksum:]) != headerChecksum(header):
		err = failure(ErrCorrupt, "the header does not match its checksum")
	case !s.layout.known():
		err = failure(ErrUnsupported, "unknown layout %d", s.layout)
	case !s.hash.known():
		err = failure(ErrUnsupported, "unknown hash %d", s.hash)
	case problem != nil:
		err = failure(ErrCorrupt, "%w", problem)
	case length > maxLen:
		err = failure(ErrCorrupt, "len is %d; the limit is 2^63-1", length)
	case !bytes.Equal(header, encodeHeader(s, length)):
		err = failure(ErrCorrupt, "the header's version, bit count or padding is wrong")
	}
	return s, length, err
}

// truncated turns the end of the data into ErrCorrupt, and passes on the rest.
func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return failure(ErrCorrupt, "the data is truncated: %w", io.ErrUnexpectedEOF)
	}
	return err
}
