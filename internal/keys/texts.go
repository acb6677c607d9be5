package keys

import (
	"cmp"
	"math"
)

// This file gives a key format the keys of a batch one at a time, each with what is known of it.

// Reading says what a caller knows of some bytes, for a filter that has a key format.
type Reading uint8

// The readings.
const (
	Untyped  Reading = iota // a text, or perhaps a digest, an integer or a row
	AsText                  // a text
	AsBinary                // as Untyped, but from a type that is not for text
	AsKey                   // a key already, which no format changes
)

// Texts returns a batch of any kind but Hashes as a column, for Entry alone.
func (b *Batch) Texts() Column {
	c := Column{N: b.N, plain: *b}
	if b.Kind == Encoded {
		c = *b.Column
		c.ReadAs(b.Reading)
	}
	return c
}

// ReadAs sets the reading of a column, and of those within it that have none of their own.
func (c *Column) ReadAs(reading Reading) { c.plain.Reading = cmp.Or(c.plain.Reading, reading) }

// Entry is one key of a column.
type Entry struct {
	column  *Column
	index   int
	reading Reading
}

// Entry returns key i.
func (c *Column) Entry(i int) Entry { return c.entry(i, Untyped) }

func (c *Column) entry(i int, reading Reading) Entry {
	for c.form == indexedForm {
		c, i, reading = &c.members[0], int(c.plain.Offsets32[i]), cmp.Or(c.plain.Reading, reading)
	}
	return Entry{c, i, cmp.Or(c.plain.Reading, reading)}
}

// Members returns how many members the entry has, and whether it is a row.
func (e Entry) Members() (n int, isRow bool) { return len(e.column.members), e.column.form == rowForm }

// Member returns member i of a row.
func (e Entry) Member(i int) Entry { return e.column.members[i].entry(e.index, e.reading) }

// Size returns about how many bytes the entry has.
func (e Entry) Size() (size int) {
	if e.column.InPlace() {
		return len(e.column.at(e.index))
	}
	for i := range e.column.members {
		size += min(e.Member(i).Size(), math.MaxInt-size)
	}
	return size
}

// TypedRoom is the most room that the key of a typed value needs.
const TypedRoom = lengthSize + len("-0.") + 3*32 + MaxScale

// Bytes returns an entry that is not a row. A typed value is a key already, and lies in room.
func (e Entry) Bytes(room *[TypedRoom]byte) ([]byte, Reading) {
	if e.column.InPlace() {
		return e.column.at(e.index), e.reading
	}
	ends := []int{0}
	e.column.put(room[:], []int{e.index}, ends)
	return room[lengthSize:ends[0]], AsKey
}

// IsRow reports whether some bytes are the key of a row of several members, each under 16 MiB. A
// text without a zero byte never is, and a digest has less than a chance in 2^50.
func IsRow(b []byte) bool {
	members := 0
	for ; len(b) >= lengthSize && uint64(le.Uint32(b)) <= uint64(min(len(b)-lengthSize, 1<<24-1)); members++ {
		_, b = CutMember(b)
	}
	return len(b) == 0 && members > 1
}

// CutMember returns the first member of a row's key, and the rest of the key.
func CutMember(row []byte) (member, rest []byte) {
	end := lengthSize + int(le.Uint32(row))
	return row[lengthSize:end], row[end:]
}

// CloseMember sets the length of a member that was appended empty, and has grown since.
func CloseMember(member []byte) { le.PutUint32(member, uint32(len(member)-lengthSize)) }
