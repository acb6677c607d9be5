package keyformat

import (
	"hash"
	"slices"
)

// longWindows has the windows whose words are too long to hold, such as those of a file with no
// spaces. Each has a hash that has taken in its start. They come before all of a cutter's others.
type longWindows struct {
	newHash func() hash.Hash
	// hashes has those of the windows that have ended, then those under way, and then spare ones.
	hashes      []hash.Hash
	ended, open int
}

// extend gives more of its bytes to window i of those under way, which may be the next to start.
func (l *longWindows) extend(i int, piece []byte) {
	if l.ended+i == len(l.hashes) {
		l.hashes = append(l.hashes, l.newHash())
	}
	h := l.hashes[l.ended+i]
	if i == l.open {
		h.Reset()
		l.open++
	}
	h.Write(piece)
}

// end gives the earliest window under way its last bytes.
func (l *longWindows) end(piece []byte) {
	l.extend(0, piece)
	l.ended, l.open = l.ended+1, l.open-1
}

// drop moves the hashes of the windows that have ended behind the others.
func (l *longWindows) drop() {
	if l.ended > 0 {
		slices.Reverse(l.hashes[l.ended:])
		slices.Reverse(l.hashes)
		l.ended = 0
	}
}
