package engine

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/zeebo/xxh3"
)

// A file is a header, the array and a checksum of both. The header and the array are
// each padded with zeros to whole lines. A growing filter has no array of its own: its
// stages follow, each a file of format 1, and every part is padded to whole lines.
// docs/format.md is the reference.
const (
	magic        = "\x89OHBF\r\n\x1a"
	newestFormat = 2
	lineSize     = 64
	checksumSize = 8
)

// Offsets of the header's fields. The sizes start at the next line: the second in
// format 1, and the third in format 2. The metadata starts at the line after them.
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

	// Format 2 only.
	atMetadataSize = 48
	atKind         = 52
	atFlags        = 53
	atStages       = 54
	atCapacity     = 64
	atRate         = 72
	atTTL          = 80
	atClock        = 88
	atSwept        = 96
	atStageFile    = 104
)

// The bits of the flags.
const (
	flagLive        = 1
	flagManualClock = 2
)

// maxFixedHeader is the size of the largest header, less its metadata.
const maxFixedHeader = 2*lineSize + 8*MaxK

var le = binary.LittleEndian

func wholeLines(size uint64) uint64 { return (size + lineSize - 1) &^ (lineSize - 1) }

// Format returns the oldest version of the format that can hold the filter.
func (d *Description) Format() int {
	if d.Kind == Plain && d.Metadata == "" && !d.Shared {
		return 1
	}
	return 2
}

func sizesOffset(format int) uint64 { return uint64(format) * lineSize }

func metadataOffset(format, k int) uint64 { return sizesOffset(format) + wholeLines(8*uint64(k)) }

func (d *Description) headerSize() uint64 {
	return metadataOffset(d.Format(), len(d.sizes)) + wholeLines(uint64(len(d.Metadata)))
}

func (d *Description) checksumOffset() uint64 { return d.headerSize() + wholeLines((d.ownBits()+7)/8) }

// FileSize returns the number of bytes that saving the filter writes.
func (d Description) FileSize() uint64 {
	if d.Shared = false; d.Kind == Growing {
		return d.checksumOffset() + lineSize + d.stageFile
	}
	return d.checksumOffset() + checksumSize
}

// encodeHeader returns a header. It uses the start of room, which must be zeroed, if
// that is large enough.
func encodeHeader(room []byte, d *Description, length uint64) []byte {
	header, format := resized(room, int(d.headerSize())), d.Format()
	copy(header, magic)
	le.PutUint32(header[atVersion:], uint32(format))
	header[atLayout], header[atHash] = byte(d.layout), byte(d.hash)
	le.PutUint16(header[atK:], uint16(len(d.sizes)))
	le.PutUint64(header[atSeed:], d.seed)
	le.PutUint64(header[atBlocks:], d.blocks)
	le.PutUint64(header[atBitCount:], d.BitCount())
	le.PutUint64(header[atLen:], length)
	for i, m := range d.sizes {
		le.PutUint64(header[sizesOffset(format)+8*uint64(i):], m)
	}
	if format > 1 {
		encodeTraits(header, d)
	}
	le.PutUint64(header[atChecksum:], xxh3.Hash(header)) // its own field is still zero
	return header
}

func encodeTraits(header []byte, d *Description) {
	le.PutUint32(header[atMetadataSize:], uint32(len(d.Metadata)))
	header[atKind] = byte(d.Kind)
	if d.Shared {
		header[atFlags] |= flagLive
	}
	if d.ManualClock {
		header[atFlags] |= flagManualClock
	}
	le.PutUint16(header[atStages:], uint16(d.Stages))
	le.PutUint64(header[atCapacity:], d.Capacity)
	le.PutUint64(header[atRate:], math.Float64bits(d.Rate))
	le.PutUint64(header[atTTL:], uint64(d.TTL))
	le.PutUint64(header[atClock:], d.Clock)
	le.PutUint64(header[atSwept:], d.swept)
	le.PutUint64(header[atStageFile:], d.stageFile)
	copy(header[metadataOffset(2, len(d.sizes)):], d.Metadata)
}

// outline is what the first line of a header says of the rest.
type outline struct {
	format, k int
	metadata  uint64 // its size
}

func outlineOf(line []byte) (o outline, err error) {
	version := le.Uint32(line[atVersion:])
	if version > newestFormat {
		return o, failure(ErrUnsupported, "format version %d is newer than version %d, which this library reads", version, newestFormat)
	}
	o.format, o.k = max(1, int(version)), int(le.Uint16(line[atK:]))
	if o.k > MaxK {
		return o, failure(ErrCorrupt, "k is %d; the limit is %d", o.k, MaxK)
	}
	if o.format > 1 {
		o.metadata = uint64(le.Uint32(line[atMetadataSize:]))
	}
	if o.metadata > MaxMetadata {
		return o, failure(ErrCorrupt, "the metadata has %d bytes; the limit is %d", o.metadata, MaxMetadata)
	}
	return o, nil
}

func (o outline) size() uint64 { return metadataOffset(o.format, o.k) + wholeLines(o.metadata) }

// readHeader reads exactly one header, into room if it fits. It checks only as much
// as it needs to know the header's length.
func readHeader(r io.Reader, room *[maxFixedHeader]byte) ([]byte, error) {
	n, err := io.ReadFull(r, room[:lineSize])
	if seen := min(n, len(magic)); string(room[:seen]) != magic[:seen] {
		return nil, failure(ErrCorrupt, "this is not an ohbf file: it starts with %q", string(room[:seen]))
	}
	if errors.Is(err, io.EOF) { // lets a reader of several filters find the end
		return nil, failure(ErrCorrupt, "there is no data: %w", err)
	}
	if err != nil {
		return nil, truncated(err)
	}
	o, err := outlineOf(room[:])
	if err != nil {
		return nil, err
	}
	header := resized(room[:], int(o.size()))
	copy(header, room[:lineSize])
	_, err = io.ReadFull(r, header[lineSize:])
	return header, truncated(err)
}

// decodeHeader returns the description and the len in the header at the start of data.
func decodeHeader(data []byte) (d Description, length uint64, err error) {
	o, err := outlineOf(data)
	if err != nil {
		return d, 0, err
	}
	header := data[:o.size()]
	var sizes [MaxK]uint64
	for i := range o.k {
		sizes[i] = le.Uint64(header[sizesOffset(o.format)+8*uint64(i):])
	}
	stated := parameters{
		layout: Layout(header[atLayout]), hash: Hash(header[atHash]),
		seed: le.Uint64(header[atSeed:]), blocks: le.Uint64(header[atBlocks:]), sizes: sizes[:o.k],
	}
	d.Kind, length = Plain, le.Uint64(header[atLen:])
	d.Shape, err = stated.shape()
	if o.format > 1 {
		decodeTraits(header, o, &d)
		err = cmp.Or(err, d.checkTraits(), d.checkState())
	}
	var room [maxFixedHeader]byte
	if err == nil && length <= maxLen && bytes.Equal(header, encodeHeader(room[:], &d, length)) {
		return d, length, nil
	}
	return Description{}, 0, whatIsWrong(header, o, err)
}

// decodeTraits reads only the fields that the kind has. Encoding the header again
// then shows whether the others are zero.
func decodeTraits(header []byte, o outline, d *Description) {
	d.Traits = Traits{
		Kind: Kind(header[atKind]), Shared: header[atFlags]&flagLive != 0, ManualClock: header[atFlags]&flagManualClock != 0,
		Capacity: le.Uint64(header[atCapacity:]), Rate: math.Float64frombits(le.Uint64(header[atRate:])),
		TTL: time.Duration(le.Uint64(header[atTTL:])),
	}
	d.Metadata = string(header[metadataOffset(o.format, o.k):][:o.metadata])
	if d.Shared { // whose state is in its control area
		return
	}
	if d.ManualClock {
		d.Clock = le.Uint64(header[atClock:])
	}
	if d.Kind == Expiring {
		d.swept = le.Uint64(header[atSwept:])
	}
	if d.Kind == Growing {
		d.Stages, d.stageFile = int(le.Uint16(header[atStages:])), le.Uint64(header[atStageFile:])
		d.stageArrays = le.Uint64(header[atBitCount:]) / 8
	}
}

func (d *Description) checkState() error {
	switch {
	case d.Shared:
	case d.Clock > math.MaxInt64 || d.swept > math.MaxInt64:
		return errors.New("its time is past the year 2262")
	case d.Kind == Growing && (d.Stages < 1 || d.Stages > maxStages):
		return fmt.Errorf("it has %d stages, and a growing filter has from 1 to %d", d.Stages, maxStages)
	case d.stageFile > maxStages*maxBits:
		return fmt.Errorf("its stages have %d bytes, which is past the limit", d.stageFile)
	}
	return nil
}

// whatIsWrong explains a header that is not the one its fields call for.
func whatIsWrong(header []byte, o outline, problem error) error {
	unsealed := bytes.Clone(header)
	clear(unsealed[atChecksum:lineSize])
	switch length := le.Uint64(header[atLen:]); {
	case le.Uint64(header[atChecksum:]) != xxh3.Hash(unsealed):
		return failure(ErrCorrupt, "the header does not match its checksum, read as format version %d", o.format)
	case !Layout(header[atLayout]).known():
		return failure(ErrUnsupported, "unknown layout %d", header[atLayout])
	case !Hash(header[atHash]).known():
		return failure(ErrUnsupported, "unknown hash %d", header[atHash])
	case o.format > 1 && !Kind(header[atKind]).known():
		return failure(ErrUnsupported, "unknown kind %d", header[atKind])
	case o.format > 1 && header[atFlags]&^(flagLive|flagManualClock) != 0:
		return failure(ErrUnsupported, "unknown flags %#x", header[atFlags])
	case problem != nil:
		return failure(ErrCorrupt, "%w", problem)
	case length > maxLen:
		return failure(ErrCorrupt, "len is %d; the limit is 2^63-1", length)
	}
	return failure(ErrCorrupt, "the header's version, bit count or padding is wrong")
}

// checkStage checks the header of stage i against that of its growing filter.
func checkStage(d *Description, i int, first Shape) error {
	same := d.hash == first.hash && d.seed == first.seed
	if d.Format() != 1 || !same || i == 0 && len(d.parameters().differences(first.parameters())) > 0 {
		return failure(ErrCorrupt, "stage %d does not belong to this filter", i)
	}
	return nil
}

// truncated turns the end of the data into ErrCorrupt, and passes on the rest.
func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return failure(ErrCorrupt, "the data is truncated: %w", io.ErrUnexpectedEOF)
	}
	return err
}
