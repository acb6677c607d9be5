package main

import "slices"

// batch is the whole lines that arrived together. A slow pipe never waits for one to fill.
type batch struct {
	// These are set by reading.
	buffer    []byte
	bytesRead int64 // from all the files, up to here
	parser    *parser
	endsFile  bool
	home      chan<- *batch // where it goes back to

	// These are set by parsing.
	keys     [][]byte // keySpace, or lines if each is its own key
	lines    [][]byte // the line or the row of each key
	asides   []aside
	keySpace [][]byte
	made     []byte // the bytes of keySpace

	err error // what went wrong after these lines
}

// empty forgets the last parse, and lets go of the room that a long row took.
func (b *batch) empty() {
	if b.parser.table != nil { // whose rows can be far longer than the buffer
		clear(b.lines)
		clear(b.keySpace)
		clear(b.asides)
		if cap(b.made) > 4*cap(b.buffer) {
			b.made = nil
		}
	}
	b.lines, b.keySpace, b.asides, b.made = b.lines[:0], b.keySpace[:0], b.asides[:0], b.made[:0]
}

// aside is a row of CSV that has no key: a header, or a row whose cell is empty.
type aside struct {
	before int // the index of the line that follows it
	row    []byte
	header bool
}

// answers is reusable room for a batch call's results.
type answers []bool

func (a *answers) of(keys [][]byte) []bool {
	*a = slices.Grow((*a)[:0], len(keys))[:len(keys)]
	return *a
}

// tally returns how many of the answers are the wanted one.
func tally(answers []bool, wanted bool) (count uint64) {
	for _, answer := range answers {
		if answer == wanted {
			count++
		}
	}
	return count
}

// keyless returns the number of rows whose key's cell is empty.
func (b *batch) keyless() (count uint64) {
	for _, aside := range b.asides {
		if !aside.header {
			count++
		}
	}
	return count
}
