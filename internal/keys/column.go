package keys

import (
	"bytes"
	"encoding/binary"
)

var le = binary.LittleEndian

// Column is keys that have to be found or encoded before they can be hashed: typed
// values, the rows of a table, and the forms in which Arrow keeps them.
type Column struct {
	N       int
	Longest int // no key has more bytes

	form    form
	uniform bool  // every key has Longest bytes
	plain   Batch // the keys, or else the field or two that the form names
	scale   int   // of decimals
	spans   []Span
	members []Column // a row's columns, or a dictionary alone
}

type form uint8

const (
	plainForm  form = iota
	paddedForm      // Data, Width
	spanForm
	viewForm    // Data, and Slices as the buffers
	instantForm // Words, and Width as the ticks in a second
	dateForm    // Offsets32 as days
	decimalForm // Data, Width
	indexedForm // Offsets32 as indices
	rowForm
)

const (
	// lengthSize is the size of the length that comes before each member of a row.
	lengthSize = 4
	// ViewSize is the size of one of Arrow's views, and MaxInline the longest key that
	// lies in the view itself.
	ViewSize, MaxInline = 16, 12
	// MaxPiece is the most keys that Encode takes.
	MaxPiece = 256
)

// The functions that make a Column trust their arguments. The engine checks them first.

// ColumnOf is a batch of any kind but Hashes.
func ColumnOf(b Batch) Column {
	c := Column{N: b.N, plain: b}
	switch b.Kind {
	case Encoded:
		return b.Texts()
	case Integers:
		c.Longest, c.uniform = 8, true
	case Fixed:
		c.Longest, c.uniform = b.Width, true
	case Packed32:
		c.Longest = widestGap(b.Offsets32)
	case Packed64:
		c.Longest = widestGap(b.Words)
	default:
		for i := range b.N {
			c.Longest = max(c.Longest, len(b.At(i)))
		}
	}
	return c
}

func widestGap[Offset uint32 | uint64](offsets []Offset) int {
	var widest Offset
	for i := 1; i < len(offsets); i++ {
		widest = max(widest, offsets[i]-offsets[i-1])
	}
	return int(widest)
}

// PaddedColumn is keys of width bytes each, less their trailing zero bytes.
func PaddedColumn(data []byte, width int) Column {
	return Column{N: len(data) / width, Longest: width, form: paddedForm, plain: Batch{Data: data, Width: width}}
}

// SpanColumn is keys that lie anywhere.
func SpanColumn(list []Span) Column {
	c := Column{N: len(list), form: spanForm, spans: list}
	for _, span := range list {
		c.Longest = max(c.Longest, int(span.Len))
	}
	return c
}

// viewColumn is Arrow's views of strings in buffers.
func viewColumn(views []byte, buffers [][]byte, longest int) Column {
	return Column{N: len(views) / ViewSize, Longest: longest, form: viewForm, plain: Batch{Data: views, Slices: buffers}}
}

// instantColumn is signed numbers of ticks since 1970. A second has 1, 10^3, 10^6 or 10^9.
func instantColumn(ticks []uint64, perSecond int) Column {
	return Column{N: len(ticks), Longest: instantSize, form: instantForm, uniform: true, plain: Batch{Words: ticks, Width: perSecond}}
}

// DateColumn is signed numbers of days since 1970.
func DateColumn(days []uint32) Column {
	return Column{N: len(days), Longest: instantSize, form: dateForm, uniform: true, plain: Batch{Offsets32: days}}
}

// decimalColumn is signed integers of 4, 8, 16 or 32 bytes, each divided by 10^scale.
func decimalColumn(data []byte, width, scale int) Column {
	return Column{
		N: len(data) / width, Longest: longestDecimal(width, scale),
		form: decimalForm, plain: Batch{Data: data, Width: width}, scale: scale,
	}
}

// indexedColumn is the keys of a dictionary at the given indices.
func indexedColumn(dictionary Column, indices []uint32) Column {
	return Column{
		N: len(indices), Longest: dictionary.Longest,
		form: indexedForm, plain: Batch{Offsets32: indices}, members: []Column{dictionary},
	}
}

// rowColumn is the rows of columns that have n keys each.
func rowColumn(n int, members []Column) Column {
	c := Column{N: n, form: rowForm, uniform: len(members) > 0, members: members}
	for i := range members {
		c.uniform = c.uniform && members[i].uniform
		c.Longest += members[i].Room()
	}
	return c
}

// Batch returns the column as a batch. It is never inlined, so the column and all that
// it refers to escape to the heap, where several workers can read them.
//
//go:noinline
func (c Column) Batch() Batch { return Batch{Kind: Encoded, N: c.N, Column: &c} }

// Dictionary returns the dictionary and the indices of an indexedColumn, and otherwise nil.
func (c *Column) Dictionary() (*Column, []uint32) {
	if c.form != indexedForm {
		return nil, nil
	}
	return &c.members[0], c.plain.Offsets32
}

// Room returns the bytes that Encode needs for each key.
func (c *Column) Room() int { return lengthSize + c.Longest }

// InPlace reports whether the keys lie whole in the caller's memory, so that Encode needs no room.
func (c *Column) InPlace() bool { return c.form <= viewForm && c.plain.Kind != Integers }

// Encode fills list with the keys from start on. They may lie in room.
func (c *Column) Encode(list []string, start int, room []byte) {
	if c.InPlace() {
		for i := range list {
			list[i] = view(c.at(start + i))
		}
		return
	}
	var rows, ends [MaxPiece]int
	stride := c.Room()
	for i := range list {
		rows[i], ends[i] = start+i, i*stride
	}
	skip := lengthSize
	if c.form == rowForm { // nothing needs its own length
		c.putMembers(room, rows[:len(list)], ends[:len(list)])
		skip = 0
	} else {
		c.put(room, rows[:len(list)], ends[:len(list)])
	}
	text := view(room)
	for i := range list {
		list[i] = text[i*stride+skip : ends[i]]
	}
}

// at returns key i of a column that is InPlace.
func (c *Column) at(i int) []byte {
	switch b := &c.plain; c.form {
	case paddedForm:
		return bytes.TrimRight(b.Data[i*b.Width:][:b.Width], "\x00")
	case spanForm:
		return c.spans[i].bytes()
	case viewForm:
		return keyOfView((*[ViewSize]byte)(b.Data[i*ViewSize:]), b.Slices)
	default:
		return b.At(i)
	}
}

// ReadView returns the length of a view's key and, if that is over MaxInline, its place.
func ReadView(v *[ViewSize]byte) (length, buffer, offset uint32) {
	ne := binary.NativeEndian
	return ne.Uint32(v[:]), ne.Uint32(v[8:]), ne.Uint32(v[12:])
}

// put writes key rows[i] at dst[ends[i]:], after its length as a row has it, and moves
// ends[i] past it. It goes a column at a time, so that each loop does one thing.
func (c *Column) put(dst []byte, rows, ends []int) {
	ends = ends[:len(rows)]
	switch b := &c.plain; {
	case c.form == viewForm:
		putViews(dst, rows, ends, b.Data, b.Slices)
	case c.InPlace():
		for i, row := range rows {
			key := c.at(row)
			le.PutUint32(dst[ends[i]:], uint32(len(key)))
			ends[i] += lengthSize + copy(dst[ends[i]+lengthSize:], key)
		}
	case c.form == plainForm:
		for i, row := range rows {
			member := (*[lengthSize + 8]byte)(dst[ends[i]:])
			le.PutUint32(member[:], 8)
			le.PutUint64(member[lengthSize:], b.Words[row])
			ends[i] += len(member)
		}
	case c.form == instantForm:
		putInstants(dst, rows, ends, b.Words, b.Width)
	case c.form == dateForm:
		for i, row := range rows {
			ends[i] += putInstantMember(dst[ends[i]:], secondsOfDate(b.Offsets32[row]), 0)
		}
	case c.form == decimalForm:
		for i, row := range rows {
			member := dst[ends[i]:][:lengthSize]
			member = appendDecimal(member, b.Data[row*b.Width:][:b.Width], c.scale)
			le.PutUint32(member, uint32(len(member)-lengthSize))
			ends[i] += len(member)
		}
	case c.form == indexedForm:
		c.putIndexed(dst, rows, ends)
	default:
		c.putRows(dst, rows, ends)
	}
}

func (c *Column) putIndexed(dst []byte, rows, ends []int) {
	var entries [MaxPiece]int
	for i, row := range rows {
		entries[i] = int(c.plain.Offsets32[row])
	}
	c.members[0].put(dst, entries[:len(rows)], ends)
}

func (c *Column) putRows(dst []byte, rows, ends []int) {
	var starts [MaxPiece]int
	for i := range ends {
		starts[i] = ends[i]
		ends[i] += lengthSize
	}
	c.putMembers(dst, rows, ends)
	for i, end := range ends {
		le.PutUint32(dst[starts[i]:], uint32(end-starts[i]-lengthSize))
	}
}

func (c *Column) putMembers(dst []byte, rows, ends []int) {
	for i := range c.members {
		c.members[i].put(dst, rows, ends)
	}
}

// AppendMember appends one member of a row: its length, and then its key.
func AppendMember(dst, key []byte) []byte {
	return append(le.AppendUint32(dst, uint32(len(key))), key...)
}
