package hashing

import (
	"sync"
	"unsafe"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/memory"
)

// Column stands in for a filter's hasher during a batch that is a column. It
// encodes each run before hashing it, so nothing after it knows of columns.
type Column struct {
	Hasher
	// long is room for one key, if the longest does not fit in a workspace.
	long *memory.Region
	// known has the hashes of a dictionary's keys, one hash after another, or is nil.
	known  []uint64
	learnt *memory.Region // where those lie
}

// pieceWords is the room for the hashes of a piece of a run.
const pieceWords = 1024

// workspace is where one worker encodes and hashes a piece of a run.
type workspace struct {
	batch  keys.Batch
	list   [keys.MaxPiece]string
	hashes [pieceWords]uint64
	room   [64 << 10]byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// ForColumn returns the hasher for a batch that is a column. The caller must Release it.
// Whatever memory it needs beyond the workspaces comes from package memory, where a refusal is
// only an error.
func ForColumn(hasher Hasher, batch *keys.Batch) (h Column, err error) {
	column := batch.Column
	if h.Hasher = hasher; !column.InPlace() && column.Room() > len(workspace{}.room) {
		if h.long, err = memory.Alloc(uint64(column.Room()), nil); err != nil {
			return h, errs.New(errs.ErrOutOfMemory, "%d bytes for the longest row: %w", column.Room(), err)
		}
	}
	// A dictionary larger than the batch would cost more to hash than the batch does.
	if dictionary, _ := column.Dictionary(); dictionary != nil && dictionary.N <= column.N {
		words := dictionary.N * h.Lanes(batch)
		if region, err := memory.Alloc(8*uint64(words), nil); err == nil { // without it, each row is hashed
			h.learnt = region
			h.learn(dictionary, unsafe.Slice((*uint64)(unsafe.Pointer(&region.Bytes[0])), words))
		}
	}
	return h, nil
}

// ServesOneWorker reports that the rows are so long that there is room for only one at a time.
func (h *Column) ServesOneWorker() bool { return h.long != nil }

// Release gives back the hasher's memory.
func (h *Column) Release() {
	h.long.Release()
	h.learnt.Release()
}

// learn hashes a dictionary's keys into known.
func (h *Column) learn(dictionary *keys.Column, known []uint64) {
	lanes := len(known) / dictionary.N
	h.eachPiece(dictionary, 0, dictionary.N, lanes, func(done, n int, hashes []uint64) {
		for lane := range lanes {
			for i, word := range hashes[lane*n:][:n] {
				known[(done+i)*lanes+lane] = word
			}
		}
	})
	h.known = known
}

// SumRun is Hasher's.
func (h *Column) SumRun(dst []uint64, batch *keys.Batch, start, count int) {
	lanes := h.Lanes(batch)
	if h.known != nil {
		_, indices := batch.Column.Dictionary()
		for lane := range lanes {
			for i, index := range indices[start:][:count] {
				dst[lane*count+i] = h.known[int(index)*lanes+lane]
			}
		}
		return
	}
	h.eachPiece(batch.Column, start, count, lanes, func(done, n int, hashes []uint64) {
		for lane := range lanes {
			copy(dst[lane*count+done:], hashes[lane*n:][:n])
		}
	})
}

// eachPiece hashes count of a column's keys from start on, as many at a time as fit in a
// workspace. It hands over the n hashes that follow the first done, as SumRun lays them out.
func (h *Column) eachPiece(column *keys.Column, start, count, lanes int, take func(done, n int, hashes []uint64)) {
	w := workspaces.Get().(*workspace)
	room, most := w.room[:], min(keys.MaxPiece, pieceWords/lanes)
	if h.long != nil {
		room = h.long.Bytes
	}
	if !column.InPlace() {
		most = min(most, len(room)/column.Room())
	}
	for done := 0; done < count; done += most {
		n := min(most, count-done)
		if column.Uniform() && !column.InPlace() {
			w.batch = column.EncodeUniform(start+done, n, room)
		} else {
			column.Encode(w.list[:n], start+done, room)
			w.batch = keys.Batch{Kind: keys.Strings, N: n, Strings: w.list[:n]}
		}
		h.Hasher.SumRun(w.hashes[:n*lanes], &w.batch, 0, n)
		take(done, n, w.hashes[:n*lanes])
	}
	clear(w.list[:min(most, count)]) // which may point into the caller's memory
	w.batch = keys.Batch{}
	workspaces.Put(w)
}
