package engine

import (
	"io"
	"os"
	"runtime"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/files"
)

// pieceSize is how much is checksummed and moved at a time: little enough to
// stay in cache between the two.
const pieceSize = 256 << 10

// WriteTo writes the filter to w, in constant extra memory.
func (f *Filter) WriteTo(w io.Writer) (int64, error) {
	length, d := f.Len(), f.Describe()
	if err := f.Trouble(Contains); err != nil {
		return 0, err
	}
	d.Shared = false
	out := summingWriter{to: w}
	f.writePart(&out, &d, length)
	padding := make([]byte, lineSize-checksumSize)
	for i, stage := range f.describedStages(&d) {
		if i == 0 {
			out.write(padding)
		}
		stage.writePart(&out, stageDescription(stage.shape), stage.Len())
		out.write(padding)
	}
	return out.written, out.err
}

// writePart writes a header, the filter's own array and their checksum.
func (f *Filter) writePart(out *summingWriter, d *Description, length uint64) {
	defer runtime.KeepAlive(f)
	out.sum = xxh3.New()
	out.write(encodeHeader(nil, d, length))
	buffer := make(bitarray.Words, min(len(f.words), pieceSize/8))
	for start := 0; start < len(f.words) && out.err == nil; start += len(buffer) {
		piece := buffer[:min(len(buffer), len(f.words)-start)]
		f.contents.read(f, d, piece, start) // a copy, so that what is summed is what is written
		out.write(piece.Bytes())
	}
	out.write(le.AppendUint64(nil, out.sum.Sum64()))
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

// Save puts the filter in the place of the file at path.
func (f *Filter) Save(path string) error {
	f.mustBeOpen()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isLive(path) {
		return invalid("%s is a live shared file, whose writers would go on writing to a file that nobody can see; save elsewhere, or remove it first", path)
	}
	return files.Replace(path, func(w io.Writer) error {
		_, err := f.WriteTo(w)
		return err
	})
}
