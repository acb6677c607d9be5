// Package keys describes a batch of keys where it lies in the caller's memory, and
// turns typed values and rows into keys.
package keys

import (
	"encoding/binary"
	"unsafe"
)

// Kind says how a batch is laid out.
type Kind uint8

// The kinds, each with the fields of Batch that it uses.
const (
	Slices   Kind = iota // Slices
	Strings              // Strings
	Fixed                // Data, Width
	Packed32             // Data, Offsets32
	Packed64             // Data, Words as offsets
	Integers             // Words
	Hashes               // Words, Width as lanes
	Encoded              // Column
)

// Batch is N keys.
type Batch struct {
	Kind      Kind
	Reading   Reading
	N         int
	Width     int
	Data      []byte
	Slices    [][]byte
	Strings   []string
	Words     []uint64
	Offsets32 []uint32
	Column    *Column
}

// Bytes views s without copying. The result must not be written to.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// At returns key i of a batch of byte strings: any kind before Integers.
func (b *Batch) At(i int) []byte {
	switch b.Kind {
	case Slices:
		return b.Slices[i]
	case Strings:
		return Bytes(b.Strings[i])
	case Fixed:
		return b.Data[i*b.Width:][:b.Width]
	case Packed32:
		return b.Data[b.Offsets32[i]:b.Offsets32[i+1]]
	default:
		return b.Data[b.Words[i]:b.Words[i+1]]
	}
}

// Integer returns the bytes of an integer key.
func Integer(key uint64) (b [8]byte) {
	binary.LittleEndian.PutUint64(b[:], key)
	return b
}
