package probe

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/shape"
)

// Marks is which of an array's positions are set, at the tick Now. So one piece of code measures
// every kind, and even an array that does not exist yet: a union.
type Marks struct {
	Array *Array
	Also  *Array // the other array of a union, or nil
	Now   uint64
}

// pieceWords is how many words of marks are read at a time.
const pieceWords = 512

// each visits the marks of the cache lines from first up to end, a piece at a time.
func (m Marks) each(first, end uint64, visit func(piece bitarray.Words, position uint64)) {
	var rooms [2][pieceWords]uint64
	for start := 8 * first; start < 8*end; start += pieceWords {
		n := min(pieceWords, 8*end-start)
		room := bitarray.Words(borrow.Slice(rooms[0][:n]))
		piece := m.Array.ReadMarks(room, int(start), m.Now)
		if m.Also != nil {
			piece.CopyTo(room)
			room.Or(m.Also.ReadMarks(borrow.Slice(rooms[1][:n]), int(start), m.Now))
			piece = room
		}
		visit(piece, 64*start)
	}
}

// Count returns how many of the positions from start up to end are marked.
func (m Marks) Count(start, end uint64) (count uint64) {
	const line = 8 * shape.LineSize
	m.each(start/line, (end+line-1)/line, func(piece bitarray.Words, first uint64) {
		count += piece.Count(max(start, first)-first, min(end-first, 64*uint64(len(piece))))
	})
	return count
}

// Rate returns the chance that a random hash finds all its positions marked.
func (m Marks) Rate() float64 { return m.Array.rate(m) }
