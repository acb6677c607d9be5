package ohbf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/memory"
)

const unknownSize = -1

// Load reads a saved filter into memory.
func Load(path string, options ...Option) (*Filter, error) {
	return withFile(path, func(file *os.File, size int64) (*Filter, error) {
		return settle(options).read(file, size)
	})
}

// Open maps a saved filter copy-on-write. Processes that open one file share
// its pages; adds work, and never reach the file. The file must not be changed
// in place while it is open. [Filter.Save] does not do that, and is safe.
func Open(path string, options ...Option) (*Filter, error) {
	return withFile(path, settle(options).mapFile)
}

// Read reads one filter from r, and nothing past it. If r is already at its
// end, the error also matches [io.EOF].
func Read(r io.Reader, options ...Option) (*Filter, error) {
	return settle(options).read(r, unknownSize)
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, options ...Option) (*Filter, error) {
	return settle(options).read(bytes.NewReader(data), int64(len(data)))
}

// UnmarshalBinary replaces f as [FromBytes] would make it, or on error leaves f
// as it was. A concurrent f stays concurrent. A filter with an [External] hash
// can replace only another such filter.
func (f *Filter) UnmarshalBinary(data []byte) error {
	return f.replace(bytes.NewReader(data), int64(len(data)))
}

// ReadFrom is [Filter.UnmarshalBinary] for a stream. Like [Read], it stops at
// the end of the filter.
func (f *Filter) ReadFrom(r io.Reader) (int64, error) {
	const plenty = 1 << 62
	counted := &io.LimitedReader{R: r, N: plenty}
	err := f.replace(counted, unknownSize)
	return plenty - counted.N, err
}

func (f *Filter) replace(r io.Reader, size int64) error {
	o := settings{concurrent: f.locks != nil}
	if f.shape.hash == External {
		o.hash = new(External)
	}
	loaded, err := o.read(r, size)
	if err != nil {
		return err
	}
	_ = f.Close()
	f.state = loaded.state
	return nil
}

func withFile(path string, load func(file *os.File, size int64) (*Filter, error)) (*Filter, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	if !info.Mode().IsRegular() {
		size = unknownSize
	}
	f, err := load(file, size)
	if _, named := errors.AsType[*os.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return f, err
}

// header reads a header and checks it against the data's size and the options.
func (o settings) header(r io.Reader, size int64) (shape, uint64, error) {
	s, length, err := readHeader(r)
	switch {
	case err != nil:
	case size != unknownSize && uint64(size) < s.fileSize():
		err = failure(ErrCorrupt, "the data is truncated: it has %d bytes of %d", size, s.fileSize())
	case size != unknownSize && uint64(size) > s.fileSize():
		err = failure(ErrCorrupt, "%d bytes follow the filter", uint64(size)-s.fileSize())
	case s.hash == External && o.hash == nil:
		err = failure(ErrExternalHash, "ask for an external hash when loading it, and hash keys as its maker did")
	default:
		err = o.admit(s)
	}
	return s, length, err
}

func (o settings) read(r io.Reader, size int64) (*Filter, error) {
	s, length, err := o.header(r, size)
	if err != nil {
		return nil, err
	}
	if size == unknownSize {
		// Only the header vouches for a stream's length, so see some of the bits
		// before mapping room for them. Pages become resident as the rest arrives.
		first := make([]byte, min(s.fileSize()-s.headerSize(), pieceSize))
		if _, err := io.ReadFull(r, first); err != nil {
			return nil, truncated(err)
		}
		r = io.MultiReader(bytes.NewReader(first), r)
	}
	f, err := o.allocate(s)
	if err != nil {
		return nil, err
	}
	copy(f.region.Bytes, encodeHeader(s, length))
	return o.finish(f, length, func(piece []byte) error {
		_, err := io.ReadFull(r, piece)
		return truncated(err)
	})
}

func (o settings) mapFile(file *os.File, size int64) (*Filter, error) {
	if size == unknownSize { // a pipe has no pages to share
		return o.read(file, size)
	}
	s, length, err := o.header(file, size)
	if err != nil {
		return nil, err
	}
	region, err := memory.MapFile(file, s.fileSize(), o.memorySize(s))
	if _, named := errors.AsType[*os.PathError](err); named && !errors.Is(err, syscall.ENOMEM) {
		return nil, err
	}
	if err != nil {
		return nil, failure(ErrOutOfMemory, "cannot map %d bytes: %w", size, err)
	}
	return o.finish(assemble(s, region, o.concurrent), length, func([]byte) error { return nil })
}

// finish has fill supply what follows the header, a piece at a time, and
// verifies it. It closes f on failure.
func (o settings) finish(f *Filter, length uint64, fill func(piece []byte) error) (*Filter, error) {
	if err := f.fill(fill, !o.unverified); err != nil {
		_ = f.Close()
		return nil, err
	}
	f.tally.set(length)
	return f, nil
}

func (f *Filter) fill(fill func(piece []byte) error, verify bool) error {
	defer runtime.KeepAlive(f)
	checksum := xxh3.New()
	_, _ = checksum.Write(f.region.Bytes[:f.shape.headerSize()]) // never fails
	stray := false
	for start := 0; start < len(f.words); start += pieceSize / 8 {
		words := f.words[start:min(start+pieceSize/8, len(f.words))]
		if err := fill(words.Bytes()); err != nil {
			return err
		}
		if verify {
			_, _ = checksum.Write(words.Bytes())
			stray = stray || f.blocked != nil && f.blocked.HasStrayBits(words)
		}
	}
	trailer := f.region.Bytes[f.shape.fileSize()-checksumSize:][:checksumSize]
	if err := fill(trailer); err != nil || !verify {
		return err
	}
	if le.Uint64(trailer) != checksum.Sum64() {
		return failure(ErrCorrupt, "the bits do not match their checksum")
	}
	if stray || f.words.Count(f.shape.bitCount(), 64*uint64(len(f.words))) != 0 {
		return failure(ErrCorrupt, "bits are set outside the partitions")
	}
	return nil
}
