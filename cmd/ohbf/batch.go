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
	made     []byte      // the bytes of keySpace
	long     *longRecord // one that comes before the others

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
	b.long = nil
}

// keep returns a copy of some text, which lasts as long as the batch's keys.
func (b *batch) keep(text []byte) []byte {
	b.made = append(b.made, text...)
	return b.made[len(b.made)-len(text):]
}

// eachPart calls use with the keys or, for a long record, with each piece of its text.
func (b *batch) eachPart(use func(keys [][]byte) error) error {
	if b.long == nil {
		return use(b.keys)
	}
	return b.long.bases.each(b.long.overlap, func(piece []byte) error { return use([][]byte{piece}) })
}

// aside is a record that has no key: a header, or one whose cell is empty or whose field is missing.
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

// keyless returns the number of records, other than headers, that have no key.
func (b *batch) keyless() (count uint64) {
	for _, aside := range b.asides {
		if !aside.header {
			count++
		}
	}
	return count
}
