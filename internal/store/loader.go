package store

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// placement is where a loaded filter's arrays come to lie.
type placement uint8

const (
	copying  placement = iota // in memory of their own
	mapping                   // in a copy-on-write mapping of loader.file
	viewing                   // in loader.buffer
	skipping                  // nowhere: only the headers are wanted
)

const (
	unknownSize = -1
	pieceSize   = 8 * filter.PieceWords
)

var errLive = errs.New(errs.ErrUnsupported, "this is a live shared file, which must be loaded by its path")

// loader reads one saved filter. Loaders are reused, so that loading a small filter
// leaves little garbage.
type loader struct {
	how  placement
	from io.Reader
	size int64 // of all the data, or unknownSize
	file *os.File
	host *filter.Host

	buffer   []byte
	data     bytes.Reader // of that buffer
	buffered bufio.Reader // reads a small file in one system call
	room     headerRoom

	verify, stray bool
	sum           *xxh3.Hasher // of the bytes since the last header began
}

var loaders = sync.Pool{New: func() any { return &loader{sum: xxh3.New()} }}

func newLoader(how placement, size int64) *loader {
	l := loaders.Get().(*loader)
	l.how, l.size, l.verify, l.stray = how, size, false, false
	return l
}

func (l *loader) readFrom(buffer []byte) {
	l.data.Reset(buffer)
	l.from, l.buffer = &l.data, buffer
}

func (l *loader) putBack() {
	l.readFrom(nil)
	l.buffered.Reset(nil)
	l.file, l.host = nil, nil
	loaders.Put(l)
}

func (l *loader) header() (header, error) {
	h, err := readHeader(l.from, &l.room)
	l.sum.Reset()
	l.note(h.bytes)
	return h, err
}

func (l *loader) note(b []byte) {
	if l.verify {
		_, _ = l.sum.Write(b) // never fails
	}
}

// take returns the next few bytes, which last until the next header or take.
func (l *loader) take(n int) ([]byte, error) {
	_, err := io.ReadFull(l.from, l.room.bytes[:n])
	return l.room.bytes[:n], truncated(err)
}

// firstHeader also checks the header against the data's size.
func (l *loader) firstHeader() (h header, err error) {
	h, err = l.header()
	switch size := uint64(l.size); {
	case err != nil:
	case h.Shared:
		err = errLive
	case l.size != unknownSize && size < h.fileSize:
		err = tooShort(size, h.fileSize)
	case l.size != unknownSize && size > h.fileSize:
		err = errs.Corrupt("%d bytes follow the filter", size-h.fileSize)
	}
	return h, err
}

func (l *loader) load(o *filter.Options) (*filter.Filter, error) {
	l.verify, l.host = !o.SkipChecksum, o.Host
	h, err := l.firstHeader()
	if h.Metadata = strings.Clone(h.Metadata); err == nil {
		err = o.Accept(&h.Description)
	}
	var mapped *memory.Region
	if err == nil && l.how == mapping {
		mapped, err = l.mapFile(&h, o)
	}
	if err != nil {
		return nil, err
	}
	parts := filter.Parts{Stripes: o.Stripes(&h.Description)}
	if parts.Places, err = l.body(&h, parts.Stripes); err != nil {
		for _, place := range parts.Places {
			place.Region.Release()
		}
		mapped.Release()
		return nil, err
	}
	if mapped != nil {
		parts.Places[0].Region = mapped
	}
	f := filter.Assemble(&h.Description, parts, o)
	f.Restore(&h.Description)
	return f, nil
}

// mapFile goes on reading from a mapping of the file.
func (l *loader) mapFile(h *header, o *filter.Options) (*memory.Region, error) {
	if o.Host == nil {
		memory.MakeRoom(h.fileSize)
	}
	region, err := memory.MapFile(l.file, h.fileSize)
	if _, named := errors.AsType[*os.PathError](err); err != nil && (!named || errors.Is(err, syscall.ENOMEM)) {
		return nil, errs.New(errs.ErrOutOfMemory, "cannot map %d bytes: %w", h.fileSize, err)
	} else if err == nil {
		l.readFrom(region.Bytes[len(h.bytes):])
	}
	return region, err
}

// body reads what follows a header. With an error, it returns the places that it has filled.
func (l *loader) body(h *header, stripes int) (places []stage.Place, err error) {
	if h.parts > 0 {
		return l.oldParts(h, stripes)
	}
	places = make([]stage.Place, len(h.Stages))
	for i, s := range slices.Backward(h.Stages) {
		own := 1
		if i == 0 {
			own = stripes
		}
		if places[i], err = l.array(h.Kind, s.Shape, own); err != nil {
			return places, err
		}
	}
	if h.Format < shape.Format {
		return places, l.trailer(oldTrailerSize, nil)
	}
	return places, l.trailer(shape.TrailerSize, &h.Description)
}

// array reads one stage's array a piece at a time, and verifies each while it is in the cache.
func (l *loader) array(kind shape.Kind, s shape.Shape, stripes int) (place stage.Place, err error) {
	size, from := kind.Bytes(s), l.from
	switch l.how {
	case skipping:
		_, err = l.file.Seek(int64(size), io.SeekCurrent)
		return place, err
	case copying:
		if from, err = l.seeSome(size); err == nil {
			place, err = l.host.Allocate(s, kind, stripes)
		}
	default:
		place = stage.At(s, l.buffer[len(l.buffer)-l.data.Len():][:size], &make([]stage.Control, stripes)[0], nil)
		_, err = l.data.Seek(int64(size), io.SeekCurrent)
	}
	for start := 0; err == nil && start < len(place.Words) && (l.verify || l.how == copying); start += filter.PieceWords {
		piece := place.Words[start:min(start+filter.PieceWords, len(place.Words))]
		if l.how == copying {
			_, err = io.ReadFull(from, piece.Bytes())
		}
		l.note(piece.Bytes())
		l.stray = l.stray || l.verify && stage.HasStrayBits(s, kind, piece, start)
	}
	return place, truncated(err)
}

// seeSome returns a reader of an array. Only the header vouches for a stream's length, so it first
// sees some of the bits, before room is mapped for them. Pages become resident as the rest arrives.
func (l *loader) seeSome(size uint64) (io.Reader, error) {
	if l.size != unknownSize || size < pieceSize {
		return l.from, nil
	}
	first := make([]byte, pieceSize)
	_, err := io.ReadFull(l.from, first)
	return io.MultiReader(bytes.NewReader(first), l.from), err
}

// trailer reads what ends a file: its checksum, and before that, if d is given, the adds that
// were made during the save.
func (l *loader) trailer(size int, d *shape.Description) error {
	b, err := l.take(size)
	if err != nil {
		return err
	}
	if d != nil {
		d.AllowFor(min(le.Uint64(b), shape.MaxLen))
	}
	switch l.note(b[:size-8]); {
	case l.verify && le.Uint64(b[size-8:]) != l.sum.Sum64():
		return errs.Corrupt("the bits do not match their checksum")
	case l.stray:
		return errs.Corrupt("bits are set outside the partitions")
	}
	return nil
}
