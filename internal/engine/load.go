package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
)

// Load reads a saved filter into memory.
func Load(path string, o *Options) (Filter, error) { return fromFile(path, false, o) }

// Open maps a saved filter copy-on-write.
func Open(path string, o *Options) (Filter, error) { return fromFile(path, true, o) }

// Read reads one filter from r, and nothing past it.
func Read(r io.Reader, o *Options) (Filter, error) {
	l := loaders.Get().(*loader)
	defer l.putBack()
	l.from, l.size = r, unknownSize
	return l.read(o)
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, o *Options) (Filter, error) {
	l := loaders.Get().(*loader)
	defer l.putBack()
	l.data.Reset(data)
	l.from, l.size = &l.data, int64(len(data))
	return l.read(o)
}

// Replace puts the filter that load makes in the place of f, or on error leaves
// f as it was. The new one keeps f's Options, and may have an external hash only
// if f has.
func (f *Filter) Replace(load func(*Options) (Filter, error)) error {
	var o Options
	if !f.Closed() {
		o = f.Options()
	}
	if f.takes == takesHashes {
		o.Hash = Some(f.shape.hash)
	}
	loaded, err := load(&o)
	if err != nil {
		return err
	}
	f.Close()
	*f = loaded
	return nil
}

func fromFile(path string, mapIt bool, o *Options) (f Filter, err error) {
	file, size, err := openToRead(path)
	if err != nil {
		return Filter{}, err
	}
	defer func() { _ = file.Close() }() // only read
	l := loaders.Get().(*loader)
	defer l.putBack()
	l.from, l.size = file, size
	switch {
	case size == unknownSize: // a pipe has no pages to share, and may go on after the filter
		f, err = l.read(o)
	case mapIt:
		f, err = l.mapFile(file, o)
	default:
		l.file.Reset(file)
		l.from = &l.file
		f, err = l.read(o)
	}
	if _, named := errors.AsType[*os.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return f, err
}

const unknownSize = -1

// loader reads one filter. Loaders are reused, so that loading a small filter
// leaves no garbage.
type loader struct {
	from io.Reader
	size int64 // of all the data, or unknownSize

	header *[maxHeaderSize]byte // apart, since C may not be given memory that has Go pointers
	data   bytes.Reader
	file   bufio.Reader // reads a small file in one system call
}

var loaders = sync.Pool{New: func() any { return &loader{header: new([maxHeaderSize]byte)} }}

func (l *loader) putBack() {
	l.from = nil
	l.data.Reset(nil)
	l.file.Reset(nil)
	loaders.Put(l)
}

// readHeader reads a header, and checks it against the data's size and the options.
func (l *loader) readHeader(o *Options) (s Shape, length uint64, err error) {
	if err := o.check(); err != nil {
		return Shape{}, 0, err
	}
	if err := readHeader(l.from, l.header); err != nil {
		return Shape{}, 0, err
	}
	s, length, err = decodeHeader(l.header[:])
	switch size := uint64(l.size); {
	case err != nil:
	case l.size != unknownSize && size < s.FileSize():
		err = failure(ErrCorrupt, "the data is truncated: it has %d bytes of %d", size, s.FileSize())
	case l.size != unknownSize && size > s.FileSize():
		err = failure(ErrCorrupt, "%d bytes follow the filter", size-s.FileSize())
	case s.hash.takes() == takesHashes && !o.Hash.isSet:
		err = failure(ErrExternalHash, "ask for an external hash when loading it, and hash keys as its maker did")
	default:
		err = o.checkExpectations(s)
	}
	return s, length, err
}

// read copies the filter into memory of its own.
func (l *loader) read(o *Options) (Filter, error) {
	s, length, err := l.readHeader(o)
	if err != nil {
		return Filter{}, err
	}
	if l.size == unknownSize && s.FileSize() > pieceSize {
		// Only the header vouches for a stream's length, so see some of the bits
		// before mapping room for them. Pages become resident as the rest arrives.
		first := make([]byte, min(s.FileSize()-s.headerSize(), pieceSize))
		if _, err := io.ReadFull(l.from, first); err != nil {
			return Filter{}, truncated(err)
		}
		l.from = io.MultiReader(bytes.NewReader(first), l.from)
	}
	region, err := ownMemory(s, o)
	if err != nil {
		return Filter{}, err
	}
	copy(region.Bytes, l.header[:s.headerSize()])
	f := assemble(region, s, o)
	return f.finishLoading(l.from, length, o)
}

// mapFile leaves the filter where it lies.
func (l *loader) mapFile(file *os.File, o *Options) (Filter, error) {
	s, length, err := l.readHeader(o)
	if err != nil {
		return Filter{}, err
	}
	region, err := mappedCopy(file, s, o)
	if err != nil {
		return Filter{}, err
	}
	f := assemble(region, s, o)
	return f.finishLoading(nil, length, o)
}

// finishLoading reads and verifies what follows the header, and sets the len.
// A nil r means that the bytes are in place already. It closes f on failure.
func (f *Filter) finishLoading(r io.Reader, length uint64, o *Options) (Filter, error) {
	if err := f.readBits(r, !o.SkipChecksum); err != nil {
		f.Close()
		return Filter{}, err
	}
	f.tally.set(length)
	return *f, nil
}

// readBits goes a piece at a time, and verifies each while it is in the cache.
func (f *Filter) readBits(r io.Reader, verify bool) error {
	defer runtime.KeepAlive(f)
	fill := func(piece []byte) error {
		if r == nil {
			return nil
		}
		_, err := io.ReadFull(r, piece)
		return truncated(err)
	}
	saved := f.region.Bytes[:f.shape.FileSize()]
	sum := checksum{data: saved[:len(saved)-checksumSize]}
	done, stray := int(f.shape.headerSize()), false
	for start := 0; start < len(f.words); start += pieceSize / 8 {
		words := f.words[start:min(start+pieceSize/8, len(f.words))]
		if err := fill(words.Bytes()); err != nil {
			return err
		}
		if done += 8 * len(words); verify {
			sum.advanceTo(done)
			stray = stray || f.probe.hasStrayBits(words)
		}
	}
	if err := fill(saved[done:]); err != nil || !verify {
		return err
	}
	if le.Uint64(saved[done:]) != sum.value {
		return failure(ErrCorrupt, "the bits do not match their checksum")
	}
	if stray || f.words.Count(f.shape.BitCount(), 64*uint64(len(f.words))) != 0 {
		return failure(ErrCorrupt, "bits are set outside the partitions")
	}
	return nil
}

// openToRead also returns the file's size, or unknownSize if it is not a regular file.
func openToRead(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return file, unknownSize, nil
	}
	return file, info.Size(), nil
}
