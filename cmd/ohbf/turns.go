package main

import (
	"math"
	"os"
	"slices"
	"unsafe"
)

// pipeRoom is how much a pipe that is ready takes without making its writer wait.
const pipeRoom = 4096

// turns lets runs share a live state. In one turn a run looks some keys up, writes the new
// lines, and only then adds their keys. So no two runs print one line, and whatever ends a
// run, the state has no line that was not written.
//
// A turn starts only when the output has room, and writes no more than fits, so that a run
// whose reader has stalled does not hold up the others.
type turns struct {
	*sieve
	file       *os.File
	turnBytes  int
	hasWindows bool

	fresh   [][]byte
	isFresh map[string]struct{} // the fresh keys, which the filter does not have yet
	asides  []aside
}

func newTurns(s *sieve, file *os.File) *turns {
	t := &turns{sieve: s, file: file, turnBytes: pipeRoom, hasWindows: s.filter.KeyFormat().Window() > 0, isFresh: map[string]struct{}{}}
	if outputIsFile() {
		t.turnBytes = math.MaxInt
	}
	return t
}

func (t *turns) pass(b *batch) error {
	for from, asides := 0, b.asides; from < len(b.lines) || len(asides) > 0; {
		// A turn takes at least one line, however long.
		to, size := from, 0
		t.asides = t.asides[:0]
		for to < len(b.lines) || len(asides) > 0 {
			isAside := len(asides) > 0 && asides[0].before == to
			var next []byte
			if isAside {
				next = asides[0].row
			} else {
				next = b.lines[to]
			}
			// Whether a text is new depends on the windows of those before it.
			if size > 0 && (len(next) >= t.turnBytes-size || t.hasWindows) {
				break
			}
			if size += len(next) + 1; isAside {
				t.asides = append(t.asides, aside{before: to - from, row: next, header: asides[0].header})
				asides = asides[1:]
			} else {
				to++
			}
		}
		part := batch{keys: b.keys[from:to], lines: b.lines[from:to], asides: t.asides, long: b.long}
		if err := inTurn(t.file, func() error { return t.take(&part) }); err != nil {
			return err
		}
		from = to
	}
	return nil
}

func (t *turns) take(b *batch) error {
	if t.hasWindows && len(b.keys) > 0 {
		return t.passOne(b)
	}
	seen := t.room.of(b.keys)
	t.filter.ContainsMany(t.filter.list(b.keys), seen)
	if i := slices.Index(seen, true); i >= 0 {
		t.filter.TestAndAddMany(t.filter.list(b.keys[i:i+1]), seen[i:]) // only a write finds out that a failure to grow has spoiled the rate
	}
	if err := t.filter.trouble(); err != nil {
		return err
	}
	t.fresh = slices.Grow(t.fresh[:0], len(b.keys))
	defer clear(t.isFresh)
	for i, key := range b.keys {
		if !seen[i] {
			t.isFresh[unsafe.String(unsafe.SliceData(key), len(key))] = struct{}{} // the key does not change during the turn
			if seen[i] = len(t.isFresh) == len(t.fresh); !seen[i] {
				t.fresh = append(t.fresh, key)
			}
		}
	}
	if err := t.out.print(b, seen, t.repeated); err != nil {
		return err
	}
	for keys := range t.filter.pieces(t.fresh) {
		if t.filter.AddMany(t.filter.list(keys)); t.filter.Err() != nil {
			break
		}
	}
	return t.filter.growthError()
}
