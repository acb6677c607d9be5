// Package store saves, loads, opens, views and shares filters. It knows nothing of hashes and
// probes. docs/format.md is the reference for the files.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"syscall"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/shape"
)

var le = binary.LittleEndian

// header is what a header of any format says.
type header struct {
	shape.Description
	bytes    []byte
	fileSize uint64 // of a saved filter
	// In format 2, a filter with strict growth has no array of its own. So many parts follow it,
	// each a file of format 1, whose arrays have so many bytes in all.
	parts     int
	partBytes uint64
}

// headerRoom is the memory behind a header, its stages and its metadata, until it is used again.
type headerRoom struct {
	bytes, copy []byte // apart, since C may not be given memory that has Go pointers
	stages      [shape.MaxStages]shape.Stage
}

// readHeader reads exactly one header.
func readHeader(r io.Reader, room *headerRoom) (h header, err error) {
	room.bytes = slices.Grow(room.bytes[:0], 8*shape.LineSize)
	line := room.bytes[:shape.LineSize]
	n, err := io.ReadFull(r, line)
	if seen := min(n, len(shape.Magic)); string(line[:seen]) != shape.Magic[:seen] {
		return h, errs.Corrupt("this is not an ohbf file: it starts with %q", string(line[:seen]))
	}
	if errors.Is(err, io.EOF) { // lets a reader of several filters find the end
		return h, errs.Corrupt("there is no data: %w", err)
	} else if err != nil {
		return h, truncated(err)
	}

	version, sizeIn := le.Uint32(line[shape.AtVersion:]), shape.HeaderSizeIn
	if version > shape.Format {
		return h, errs.New(errs.ErrUnsupported, "format version %d is newer than version %d, which this library reads", version, shape.Format)
	} else if version < shape.Format {
		sizeIn = oldHeaderSize
	}
	size, err := sizeIn(line)
	if err != nil {
		return h, err
	}
	h.bytes = slices.Grow(line, int(size)-len(line))[:size]
	room.bytes = h.bytes
	if _, err = io.ReadFull(r, h.bytes[len(line):]); err != nil {
		return h, truncated(err)
	}
	if err = shape.CheckHeaderSum(h.bytes); err != nil {
		return h, err
	}
	if version < shape.Format {
		err = h.readOld(room)
	} else if h.Description, err = shape.ReadHeader(h.bytes, room.stages[:]); err == nil {
		h.fileSize = h.FileSize()
	}
	return h, err
}

// truncated turns the end of the data into ErrCorrupt, and passes on the rest.
func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errs.Corrupt("the data is truncated: %w", io.ErrUnexpectedEOF)
	}
	return err
}

func tooShort(has, needs uint64) error {
	return errs.Corrupt("the data is truncated: it has %d bytes of %d", has, needs)
}

// namePath makes an error say which file it is about.
func namePath(operation, path string, err error) error {
	if errors.Is(err, livefile.ErrUnsupported) || errors.Is(err, errors.ErrUnsupported) {
		err = errs.New(errs.ErrUnsupported, "%w", err)
	}
	if _, named := errors.AsType[*fs.PathError](err); err == nil || named {
		return err
	}
	if errno, bare := err.(syscall.Errno); bare { //nolint:errorlint // a wrapped one has its own words
		return &fs.PathError{Op: operation, Path: path, Err: errno}
	}
	return fmt.Errorf("%s: %w", path, err)
}
