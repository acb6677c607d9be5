package engine

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/memory"
)

// placement is where a loaded filter comes to lie.
type placement uint8

const (
	copying placement = iota // in memory of its own
	mapping                  // in a copy-on-write mapping of loader.file
	viewing                  // in loader.buffer
)

const unknownSize = -1

var errLive = failure(ErrUnsupported, "this is a live shared file, which must be loaded by its path")

// loader reads one saved filter. Loaders are reused, so that loading a small filter
// leaves no garbage.
type loader struct {
	how    placement
	from   io.Reader // unless copying, it can seek too
	size   int64     // of all the data, or unknownSize
	offset uint64    // of the header that was read last
	header []byte

	file   *os.File
	buffer []byte

	room     *[maxFixedHeader]byte // apart, since C may not be given memory that has Go pointers
	data     bytes.Reader
	buffered bufio.Reader // reads a small file in one system call
}

var loaders = sync.Pool{New: func() any { return &loader{room: new([maxFixedHeader]byte)} }}

func newLoader(how placement) *loader {
	l := loaders.Get().(*loader)
	l.how, l.offset = how, 0
	return l
}

func (l *loader) putBack() {
	l.from, l.header, l.file, l.buffer = nil, nil, nil, nil
	l.data.Reset(nil)
	l.buffered.Reset(nil)
	loaders.Put(l)
}

func (l *loader) nextHeader() (d Description, length uint64, err error) {
	if l.header, err = readHeader(l.from, l.room); err != nil {
		return d, 0, err
	}
	return decodeHeader(l.header)
}

// firstHeader also checks the header against the data's size and the options.
func (l *loader) firstHeader(o *Options) (d Description, length uint64, err error) {
	d, length, err = l.nextHeader()
	switch size := uint64(l.size); {
	case err != nil:
	case d.Shared:
		err = errLive
	case l.size != unknownSize && size < d.FileSize():
		err = failure(ErrCorrupt, "the data is truncated: it has %d bytes of %d", size, d.FileSize())
	case l.size != unknownSize && size > d.FileSize():
		err = failure(ErrCorrupt, "%d bytes follow the filter", size-d.FileSize())
	default:
		err = o.accept(&d)
	}
	return d, length, err
}

func (l *loader) load(o *Options) (f Filter, err error) {
	d, length, err := l.firstHeader(o)
	if err != nil {
		return f, err
	}
	how := l.how
	if d.Kind == Growing && how == mapping { // its stages lie where its control area would
		how = copying
	}
	if f, err = l.body(&d, length, how, regionSize(&d, o), o); err != nil {
		return f, err
	}
	if c, grows := f.contents.(*chain); grows {
		if err = l.stages(c, &d, !o.SkipChecksum); err != nil {
			f.Close()
		}
	}
	return f, err
}

// body reads what follows a header, up to and with the checksum.
func (l *loader) body(d *Description, length uint64, how placement, size uint64, o *Options) (f Filter, err error) {
	var region *memory.Region
	rest := l.from
	switch how {
	case copying:
		if rest, err = l.seeSome(d); err == nil {
			region, err = ownMemory(size, o)
		}
		if err == nil {
			copy(region.Bytes, l.header)
		}
	case mapping:
		region, err = mappedCopy(l.file, l.offset, d.FileSize(), size)
	case viewing:
		region = memory.Borrow(l.buffer[l.offset:][:d.FileSize()])
	}
	if err != nil {
		return f, err
	}
	if how != copying {
		rest = nil
	}
	f = assemble(region, d, o)
	if err := f.readArray(d, rest, !o.SkipChecksum); err != nil {
		f.Close()
		return f, err
	}
	f.tally.set(length)
	f.contents.restore(borrow(d))
	f.noteTraits()
	return f, nil
}

// seeSome returns a reader of what follows the header. Only the header vouches for a
// stream's length, so it first sees some of the bits, before room is mapped for them.
// Pages become resident as the rest arrives.
func (l *loader) seeSome(d *Description) (io.Reader, error) {
	if l.size != unknownSize || d.checksumOffset()-d.headerSize() < pieceSize {
		return l.from, nil
	}
	first := make([]byte, pieceSize)
	if _, err := io.ReadFull(l.from, first); err != nil {
		return nil, truncated(err)
	}
	return io.MultiReader(bytes.NewReader(first), l.from), nil
}

// stages reads the stages of a growing filter.
func (l *loader) stages(c *chain, d *Description, verify bool) error {
	found, o := Description{}, c.options
	o.SkipChecksum = !verify
	if err := l.finishPart(d); err != nil {
		return err
	}
	for i := range d.Stages {
		sd, length, err := l.nextHeader()
		if errors.Is(err, io.EOF) {
			return truncated(io.EOF) // the end of the data is not the end of a filter here
		}
		if err == nil {
			err = checkStage(&sd, i, d.Shape)
		}
		if err != nil {
			return err
		}
		if found.addStage(sd.Shape); found.stageFile > d.stageFile {
			break
		}
		stage, err := l.body(&sd, length, l.how, stageRegionSize(&sd), &o)
		if err != nil {
			return err
		}
		c.adopt(&stage)
		if err := l.finishPart(&sd); err != nil {
			return err
		}
	}
	if found.stageFile != d.stageFile || found.stageArrays != d.stageArrays {
		return failure(ErrCorrupt, "the stages do not have the size that the header gives")
	}
	return nil
}

// finishPart reads the zeros that follow a checksum inside a growing filter.
func (l *loader) finishPart(d *Description) error {
	l.offset += d.checksumOffset() + lineSize
	padding := l.room[:lineSize-checksumSize]
	if l.how != copying {
		if _, err := l.from.(io.Seeker).Seek(int64(l.offset)-int64(len(padding)), io.SeekStart); err != nil {
			return err
		}
	}
	if _, err := io.ReadFull(l.from, padding); err != nil {
		return truncated(err)
	}
	if bytes.Count(padding, []byte{0}) != len(padding) {
		return failure(ErrCorrupt, "the padding after a checksum is not zero")
	}
	return nil
}

// readArray goes a piece at a time, and verifies each while it is in the cache. A nil
// r means that the bytes are in place already.
func (f *Filter) readArray(d *Description, r io.Reader, verify bool) error {
	defer runtime.KeepAlive(f)
	if r == nil && !verify {
		return nil
	}
	fill := func(piece []byte) error {
		if r == nil {
			return nil
		}
		_, err := io.ReadFull(r, piece)
		return truncated(err)
	}
	sum := checksum{data: f.region.Bytes[:d.checksumOffset()]}
	done, stray := int(d.headerSize()), false
	for start := 0; start == 0 || start < len(f.words); start += pieceSize / 8 {
		words := f.words[start:min(start+pieceSize/8, len(f.words))]
		if err := fill(words.Bytes()); err != nil {
			return err
		}
		if done += 8 * len(words); verify {
			sum.advanceTo(done)
			stray = stray || f.probe.hasStrayBits(words)
		}
	}
	trailer := f.region.Bytes[done:][:checksumSize]
	if err := fill(trailer); err != nil || !verify {
		return err
	}
	if le.Uint64(trailer) != sum.value {
		return failure(ErrCorrupt, "the bits do not match their checksum")
	}
	if stray || f.words.Count(d.ownBits(), 64*uint64(len(f.words))) != 0 {
		return failure(ErrCorrupt, "bits are set outside the partitions")
	}
	return nil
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
