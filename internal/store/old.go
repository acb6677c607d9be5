package store

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// This file reads formats 1 and 2, which nothing writes.

const (
	atOldK            = 14
	atOldMetadataSize = 48
	oldTrailerSize    = 8
)

// oldSizes returns where a header's sizes and its metadata start, and their lengths in bytes.
func oldSizes(line []byte) (atSizes, sizes, atMetadata, metadata uint64) {
	version := max(1, uint64(le.Uint32(line[shape.AtVersion:])))
	atSizes, sizes = version*shape.LineSize, 8*uint64(le.Uint16(line[atOldK:]))
	if version == 2 {
		metadata = uint64(le.Uint32(line[atOldMetadataSize:]))
	}
	return atSizes, sizes, atSizes + shape.WholeLines(sizes), metadata
}

func oldHeaderSize(line []byte) (uint64, error) {
	_, sizes, atMetadata, metadata := oldSizes(line)
	if sizes/8 > shape.MaxK {
		return 0, errs.Corrupt("k is %d; the limit is %d", sizes/8, shape.MaxK)
	} else if metadata > shape.MaxMetadata {
		return 0, errs.Corrupt("the metadata has %d bytes; the limit is %d", metadata, shape.MaxMetadata)
	}
	return atMetadata + shape.WholeLines(metadata), nil
}

// unread is a copy of a header in which each field is zeroed as it is read. Whatever is left is
// padding, or a field that the filter does not have, and must be zero.
type unread []byte

func (u unread) number(offset, size int) (n uint64) {
	for i := offset + size - 1; i >= offset; i-- {
		n, u[i] = n<<8|uint64(u[i]), 0
	}
	return n
}

func (h *header) readOld(room *headerRoom) error {
	room.copy = append(room.copy[:0], h.bytes...)
	u := unread(room.copy)
	atSizes, sizes, atMetadata, metadata := oldSizes(u)
	clear(u[:len(shape.Magic)])
	clear(u[atSizes:][:sizes])
	clear(u[atMetadata:][:metadata])
	u.number(atOldK, 2)
	u.number(shape.AtChecksum, 8)
	h.Format, h.Metadata = int(u.number(shape.AtVersion, 4)), unsafe.String(unsafe.SliceData(h.bytes[atMetadata:]), metadata)
	layout, blocks, bitCount := shape.Layout(u.number(12, 1)), u.number(24, 8), u.number(32, 8)
	h.Hash, h.Seed, h.Len, h.Kind, h.Growth = hashing.Hash(u.number(13, 1)), u.number(16, 8), u.number(40, 8), shape.Plain, shape.Fixed
	var flags byte
	if h.Format == 2 {
		flags = h.readOldTraits(u)
	}
	if err := h.ReadFlags(flags); err != nil {
		return err
	}
	first, err := shape.ReadShape(layout, h.bytes[atSizes:][:sizes], blocks, min(blocks, 1))
	if err != nil {
		return err
	}
	h.Stages, h.fileSize = append(room.stages[:0], shape.Stage{Shape: first}), uint64(len(u))+h.Kind.Bytes(first)+oldTrailerSize
	wantedBits := h.Kind.CellBits() * first.Positions()
	switch {
	case h.Growth == shape.Strict && h.Shared:
		wantedBits = 0
	case h.Growth == shape.Strict:
		h.parts, h.partBytes, wantedBits = int(u.number(54, 2)), bitCount/8, bitCount&^7
		h.fileSize = uint64(len(u)) + shape.LineSize + min(u.number(104, 8), math.MaxInt64)
		if h.parts < 1 || h.parts > shape.MaxStages {
			return errs.Corrupt("it has %d stages, and a growing filter has from 1 to %d", h.parts, shape.MaxStages)
		}
	case h.Kind.Expires() && !h.Shared:
		h.Clock, h.Stages[0].Swept = u.number(88, 8), u.number(96, 8)
	}
	if err := h.CheckStored(); err != nil {
		return err
	}
	suitsFormat1 := h.MadeAs() == shape.Plain && h.Metadata == "" && !h.Shared
	if bitCount != wantedBits || suitsFormat1 && h.Format != 1 || !shape.IsZero(u) {
		return errs.Corrupt("the header's version, bit count or padding is wrong")
	}
	return nil
}

// readOldTraits reads what format 2 adds, and returns its flags.
func (h *header) readOldTraits(u unread) byte {
	u.number(atOldMetadataSize, 4)
	h.Kind, h.Capacity = shape.Kind(u.number(52, 1)), u.number(64, 8)
	h.Rate, h.TTL = math.Float64frombits(u.number(72, 8)), time.Duration(u.number(80, 8))
	if h.Kind == shape.Growing {
		h.Kind, h.Growth = shape.Plain, shape.Strict
	} else if h.Capacity != 0 {
		h.Growth = shape.Default
	}
	if h.Hash != hashing.External {
		h.Keys = oldKeyFormat(h.Metadata)
	}
	return byte(u.number(53, 1))
}

// oldKeyFormat returns the format that some metadata names, if that is a JSON object with the
// member ohbf.keys. Any other metadata is its maker's own, and the keys are text.
func oldKeyFormat(metadata string) (format keyformat.Format) {
	var members map[string]any
	if strings.Contains(metadata, "keys") && json.Unmarshal([]byte(metadata), &members) == nil {
		name, _ := members["ohbf.keys"].(string)
		if named, err := keyformat.Parse(name); err == nil && !named.HasWindows() {
			format = named
		}
	}
	return format
}

// checkOldPart checks the header of stage i against that of its filter.
func checkOldPart(part *header, i int, whole *shape.Description) error {
	if part.Format != 1 || part.Hash != whole.Hash || part.Seed != whole.Seed || i == 0 && !part.First().Same(whole.First()) {
		return errs.Corrupt("stage %d does not belong to this filter", i)
	}
	return nil
}

// oldParts reads the stages of a filter with strict growth in format 2. Each part, and the
// filter's own header, ends in a checksum and zeros up to a whole line.
func (l *loader) oldParts(h *header, stripes int) (places []stage.Place, err error) {
	finish := func() error {
		if err := l.trailer(oldTrailerSize, nil); err != nil {
			return err
		}
		padding, err := l.take(shape.LineSize - oldTrailerSize)
		if err == nil && !shape.IsZero(padding) {
			err = errs.Corrupt("the padding after a checksum is not zero")
		}
		return err
	}
	whole := h.Description
	whole.Stages = slices.Clone(h.Stages) // the next header takes their room
	size, stages := uint64(len(h.bytes))+shape.LineSize, []shape.Stage(nil)
	for err = finish(); err == nil && len(stages) < h.parts; stripes = 1 {
		var part header
		if part, err = l.header(); errors.Is(err, io.EOF) {
			err = truncated(io.EOF) // the end of the data is not the end of a filter here
		} else if err == nil {
			err = checkOldPart(&part, len(stages), &whole)
		}
		if size += shape.WholeLines(part.fileSize); err != nil || size > h.fileSize {
			break
		}
		stages, places = append(stages, shape.Stage{Shape: part.First(), Held: part.Len}), append(places, stage.Place{})
		if places[len(places)-1], err = l.array(shape.Plain, part.First(), stripes); err == nil {
			err = finish()
		}
	}
	if h.Stages = stages; err == nil && (size != h.fileSize || h.ByteCount() != h.partBytes) {
		err = errs.Corrupt("the stages do not have the size that the header gives")
	}
	return places, err
}
