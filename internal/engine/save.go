package engine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/bitarray"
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

func temporaryIn(dir string) string { return dir + ".ohbf-" + rand.Text() }

// Save writes the filter to a temporary file, and renames that to path.
func (f *Filter) Save(path string) error {
	f.mustBeOpen()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isLive(path) {
		return invalid("%s is a live shared file, whose writers would go on writing to a file that nobody can see; save elsewhere, or remove it first", path)
	}
	dir, _ := filepath.Split(path)
	temporary := temporaryIn(dir)
	err := f.writeFile(temporary, path)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // without the temporary name
		}
		return &fs.PathError{Op: "save", Path: path, Err: err}
	}
	if err := syncDirectory(dir + "."); err != nil {
		return fmt.Errorf("%s is saved, but a crash could undo that: %w", path, err)
	}
	return nil
}

// writeFile writes a new, synced file that is to replace the one at target.
func (f *Filter) writeFile(path, target string) (err error) {
	old, missing := os.Stat(target)
	if missing == nil && !old.Mode().IsRegular() && !old.IsDir() {
		return errors.New("not a regular file; write to it as a stream")
	}
	mode := fs.FileMode(0o666)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		if closed := file.Close(); err == nil {
			err = closed
		}
	}()
	if missing == nil {
		_ = file.Chmod(mode) // undoes the umask, where the file system has modes
	}
	if _, err := f.WriteTo(file); err != nil {
		return err
	}
	return file.Sync()
}

func syncDirectory(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
