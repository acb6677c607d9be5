package shape

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
)

// A file is a header, the stages' arrays and a trailer. docs/format.md is the reference.
const (
	Magic       = "\x89OHBF\r\n\x1a"
	Format      = 3
	LineSize    = 64
	TrailerSize = 16

	// Every format has its version, and the checksum of its header, at these offsets.
	AtVersion  = 8
	AtChecksum = 56

	fieldsSize = 120
	recordSize = 40 // of a stage, less its sizes
	maxHeader  = fieldsSize + MaxStages*(recordSize+8*MaxK) + MaxMetadata + LineSize
)

// In the header of a filter of one stage, these have fixed offsets.
const (
	AtHeaderSize = 12
	AtTraits     = 16 // the hash, kind, growth, flags, key format and number of stages
	AtSeed       = 24
	AtStage      = fieldsSize // its layout, blocks a key and k, and then its blocks
	AtSizes      = fieldsSize + recordSize
)

// The bits of a header's flags.
const (
	FlagLive        = 1
	FlagManualClock = 2
)

var le = binary.LittleEndian

// WholeLines rounds a size up to whole cache lines.
func WholeLines(size uint64) uint64 { return (size + LineSize - 1) &^ (LineSize - 1) }

// HeaderSize returns the length of the header.
func (d *Description) HeaderSize() uint64 {
	size := fieldsSize + len(d.Metadata)
	for _, s := range d.Stages {
		size += recordSize + 8*len(s.Sizes)
	}
	return WholeLines(uint64(size))
}

// FileSize returns the number of bytes that saving the filter writes.
func (d *Description) FileSize() uint64 {
	size := d.HeaderSize() + TrailerSize
	for _, s := range d.Stages {
		size += d.Kind.Bytes(s.Shape)
	}
	return size
}

// Header returns the filter's header, in room if it fits.
func (d *Description) Header(room []byte) []byte {
	var flags byte
	if d.Shared {
		flags |= FlagLive
	}
	if d.ManualClock {
		flags |= FlagManualClock
	}
	size := d.HeaderSize()
	b := append(slices.Grow(room[:0], int(size)), Magic...)
	b = le.AppendUint32(le.AppendUint32(b, Format), uint32(size))
	b = append(b, byte(d.Hash), byte(d.Kind), byte(d.Growth), flags, byte(d.Keys.Form), d.Keys.Length, byte(len(d.Stages)), 0)
	b = appendWords(b, d.Seed, d.Capacity, d.Len, math.Float64bits(d.Rate), 0,
		uint64(d.TTL), d.Clock, d.Skew, d.Mark, d.Extra, d.Strain, uint64(len(d.Metadata)))
	for _, s := range d.Stages {
		b = append(b, byte(s.Layout), byte(s.BlocksPerKey), byte(len(s.Sizes)), 0, 0, 0, 0, 0)
		b = appendWords(appendWords(b, s.Blocks, s.Held, s.Room, s.Swept), s.Sizes...)
	}
	b = append(b, d.Metadata...)
	clear(b[len(b):size])
	b = b[:size]
	le.PutUint64(b[AtChecksum:], xxh3.Hash(b)) // its own field is still zero
	return b
}

func appendWords(b []byte, words ...uint64) []byte {
	for _, word := range words {
		b = le.AppendUint64(b, word)
	}
	return b
}

// HeaderSizeIn returns the length of the header that starts with this line.
func HeaderSizeIn(line []byte) (uint64, error) {
	size := uint64(le.Uint32(line[AtHeaderSize:]))
	if size < fieldsSize || size > maxHeader || size%LineSize != 0 {
		return 0, errs.Corrupt("the header cannot have %d bytes", size)
	}
	return size, nil
}

// CheckHeaderSum verifies the checksum of a header of any format. It changes the header
// meanwhile, and puts it back.
func CheckHeaderSum(header []byte) error {
	stated := le.Uint64(header[AtChecksum:])
	le.PutUint64(header[AtChecksum:], 0)
	sum := xxh3.Hash(header)
	if le.PutUint64(header[AtChecksum:], stated); sum != stated {
		return errs.Corrupt("the header does not match its checksum, read as format version %d", le.Uint32(header[AtVersion:]))
	}
	return nil
}

// cursor reads a header from its start. Past the end it gives zeros.
type cursor []byte

func (c *cursor) take(n uint64) []byte {
	taken := (*c)[:min(n, uint64(len(*c)))]
	*c = (*c)[len(taken):]
	return taken
}

func (c *cursor) bytes() (b [8]byte) {
	copy(b[:], c.take(8))
	return b
}

func (c *cursor) word() uint64 {
	b := c.bytes()
	return le.Uint64(b[:])
}

// ReadHeader returns what a header says, if its checksum is right. The stages are in room if
// they fit, and the metadata is still the header's own bytes.
func ReadHeader(header []byte, room []Stage) (d Description, err error) {
	c := cursor(header[16:])
	b := c.bytes()
	d.Traits = Traits{Hash: hashing.Hash(b[0]), Kind: Kind(b[1]), Growth: Growth(b[2])}
	d.Keys = keyformat.Format{Form: keyformat.Form(b[4]), Length: b[5]}
	d.Format, d.Seed, d.Capacity, d.Len, d.Rate = Format, c.word(), c.word(), c.word(), math.Float64frombits(c.word())
	c.word() // the checksum
	d.TTL, d.Clock, d.Skew, d.Mark, d.Extra, d.Strain = time.Duration(c.word()), c.word(), c.word(), c.word(), c.word(), c.word()
	metadataSize, stages, padding := c.word(), int(b[6]), uint64(b[7])
	if err := d.ReadFlags(b[3]); err != nil {
		return d, err
	}
	if stages < 1 || stages > MaxStages {
		return d, errs.Corrupt("it has %d stages, and a filter has from 1 to %d", stages, MaxStages)
	}
	d.Stages = slices.Grow(room[:0], stages)[:stages]
	for i := range d.Stages {
		s, b, blocks := &d.Stages[i], c.bytes(), c.word()
		s.Held, s.Room, s.Swept = c.word(), c.word(), c.word()
		padding |= le.Uint64(b[:]) >> 24
		if s.Shape, err = ReadShape(Layout(b[0]), c.take(8*uint64(b[2])), blocks, uint64(b[1])); err != nil {
			return d, err
		}
	}
	metadata := c.take(metadataSize)
	d.Metadata = unsafe.String(unsafe.SliceData(metadata), len(metadata))
	if err := d.CheckStored(); err != nil {
		return d, err
	}
	if uint64(len(header)) != d.HeaderSize() || uint64(len(metadata)) != metadataSize || padding != 0 || !IsZero(c) {
		return d, errs.Corrupt("the header's lengths or padding are wrong")
	}
	return d, nil
}

// IsZero reports whether all the bytes are.
func IsZero(b []byte) bool { return bytes.Count(b, []byte{0}) == len(b) }

// ReadFlags takes in a header's flags, and refuses any number in the traits that a later
// version may give a meaning.
func (t *Traits) ReadFlags(flags byte) error {
	t.Shared, t.ManualClock = flags&FlagLive != 0, flags&FlagManualClock != 0
	switch {
	case !t.Hash.Known():
		return errs.New(errs.ErrUnsupported, "unknown hash %d", t.Hash)
	case !t.Kind.Known():
		return errs.New(errs.ErrUnsupported, "unknown kind %d", t.Kind)
	case !t.Growth.Known():
		return errs.New(errs.ErrUnsupported, "unknown growth %d", t.Growth)
	case t.Keys.Check() != nil:
		return errs.New(errs.ErrUnsupported, "unknown key format %d, of length %d", t.Keys.Form, t.Keys.Length)
	case flags&^(FlagLive|FlagManualClock) != 0:
		return errs.New(errs.ErrUnsupported, "unknown flags %#x", flags)
	}
	return nil
}

// ReadShape is New for a shape in a header, whose sizes are still bytes.
func ReadShape(layout Layout, stored []byte, blocks, blocksPerKey uint64) (Shape, error) {
	var sizes [MaxK]uint64
	k := len(stored) / 8
	if !layout.Known() {
		return Shape{}, errs.New(errs.ErrUnsupported, "unknown layout %d", layout)
	} else if k > MaxK {
		return Shape{}, errs.Corrupt("k is %d; the limit is %d", k, MaxK)
	}
	for i := range k {
		sizes[i] = le.Uint64(stored[8*i:])
	}
	s, err := New(layout, sizes[:k], blocks, blocksPerKey)
	if err != nil {
		return s, errs.Corrupt("%w", err)
	}
	return s, nil
}

// CheckStored returns why no filter can stand as a header says, or nil.
func (d *Description) CheckStored() error {
	if err := cmp.Or(d.Check(), CheckMetadata(len(d.Metadata))); err != nil {
		return errs.Corrupt("%w", err)
	}
	times, counts := d.Clock|d.Skew|d.Mark, uint64(0)
	for _, s := range d.Stages {
		times, counts = times|s.Swept, counts|s.Held|s.Room
	}
	switch {
	case d.Len > MaxLen:
		return errs.Corrupt("len is %d; the limit is 2^63-1", d.Len)
	case counts > MaxLen:
		return errs.Corrupt("a stage's count is past the limit of 2^63-1")
	case times > math.MaxInt64:
		return errs.Corrupt("its time is past the year 2262")
	case times != 0 && !d.Kind.Expires() || d.Clock != 0 && !d.ManualClock:
		return errs.Corrupt("it has the time of a clock that it lacks")
	case len(d.Stages) > 1 && (d.Growth == Fixed || d.Shared):
		return errs.Corrupt("its header cannot have %d stages", len(d.Stages))
	}
	return nil
}
