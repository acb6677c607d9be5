package store

import (
	"io"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/files"
	"github.com/ohbf/ohbf/internal/filter"
)

// Write writes a filter to w, in constant extra memory. The newest stage goes first, for the
// reason that Filter.CopyTo gives.
func Write(f *filter.Filter, w io.Writer) (int64, error) {
	d, stages, err := f.Snapshot()
	if err != nil {
		return 0, err
	}
	d.Shared = false
	out := summingWriter{to: w, sum: xxh3.New()}
	out.write(d.Header(nil))
	buffer := make(bitarray.Words, min(d.FileSize()/8, filter.PieceWords))
	for i, s := range slices.Backward(stages) {
		for start := 0; start < len(s.Words) && out.err == nil; start += len(buffer) {
			piece := buffer[:min(len(buffer), len(s.Words)-start)]
			s.Copy(piece, start, d.Stages[i].Swept) // a copy, so that what is summed is what is written
			f.MustBeOpen()
			out.write(piece.Bytes())
		}
	}
	out.write(le.AppendUint64(nil, f.AddsSince(&d)))
	out.write(le.AppendUint64(nil, out.sum.Sum64()))
	return out.written, out.err
}

// summingWriter sums what it writes. After an error it writes no more.
type summingWriter struct {
	to      io.Writer
	sum     *xxh3.Hasher
	written int64
	err     error
}

// write goes on after a short write, which C's callbacks are allowed.
func (w *summingWriter) write(piece []byte) {
	_, _ = w.sum.Write(piece) // never fails
	for n := 0; len(piece) > 0 && w.err == nil; piece = piece[n:] {
		if n, w.err = w.to.Write(piece); n == 0 && w.err == nil {
			w.err = io.ErrShortWrite
		}
		w.written += int64(n)
	}
}

// Save puts a filter in the place of the file at path.
func Save(f *filter.Filter, path string) error {
	f.MustBeOpen()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isLive(path) {
		return errs.Invalid("%s is a live shared file, whose writers would go on writing to a file that nobody can see; save elsewhere, or remove it first", path)
	}
	return files.Replace(path, func(w io.Writer) error {
		_, err := Write(f, w)
		return err
	})
}
