package keyformat

import (
	"hash"

	"github.com/ohbf/ohbf/internal/keys"
)

// Cutter cuts texts into windows, and collects those until it is full. It takes a text in
// pieces, which may end anywhere.
type Cutter struct {
	format Format
	room   int // for windows
	words  wordCutter
	bases  baseCutter
}

// LeastRoom is the fewest windows that a Cutter has room for.
const LeastRoom = 4 * wordStep

// Reset makes the cutter an empty one, for a format with windows. It keeps its memory.
// It calls newHash only for windows that are too long to hold.
func (c *Cutter) Reset(format Format, room int, newHash func() hash.Hash) {
	c.format, c.room = format, room
	c.words.reset(int(format.Length), newHash)
	c.bases.reset(int(format.Length))
}

// Cut takes the next piece of a text. If it returns any of that, the cutter is full.
func (c *Cutter) Cut(piece []byte) (rest []byte) {
	if c.format.Form == Words {
		return c.words.cut(piece, c.room)
	}
	return c.bases.cut(piece, c.room)
}

// Break ends a text, or a part of one. No window spans it. A cutter always has room for that.
func (c *Cutter) Break() {
	if c.format.Form == Words {
		c.words.end()
	} else {
		c.bases.run = 0
	}
}

// Len returns the number of windows that have been collected.
func (c *Cutter) Len() int { return c.words.long.ended + len(c.words.windows) + c.bases.count }

// Hashed returns the first of them, if they were too long to hold, as their hashes.
func (c *Cutter) Hashed() []hash.Hash { return c.words.long.hashes[:c.words.long.ended] }

// Windows returns the others. All are valid until the next call of Drop.
func (c *Cutter) Windows() keys.Batch {
	if c.format.Form == Words {
		return keys.Batch{Kind: keys.Strings, Reading: keys.AsKey, N: len(c.words.windows), Strings: c.words.windows}
	}
	return c.bases.windows()
}

// Drop makes room for more. The text that is under way goes on.
func (c *Cutter) Drop() {
	if c.format.Form == Words {
		c.words.drop(c.room)
	} else {
		c.bases.count = 0
	}
}
