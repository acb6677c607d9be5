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
func (f *Filter) WriteTo(w io.Writer) (written int64, err error) {
	defer runtime.KeepAlive(f)
	sum := xxh3.New()
	write := func(piece []byte) {
		_, _ = sum.Write(piece) // never fails
		for n := 0; len(piece) > 0 && err == nil; piece = piece[n:] {
			if n, err = w.Write(piece); n == 0 && err == nil {
				err = io.ErrShortWrite
			}
			written += int64(n)
		}
	}
	write(encodeHeader(make([]byte, f.Shape().headerSize()), f.shape, f.Len()))
	buffer := make(bitarray.Words, min(len(f.words), pieceSize/8))
	for start := 0; start < len(f.words) && err == nil; start += len(buffer) {
		piece := buffer[:min(len(buffer), len(f.words)-start)]
		f.words[start:].CopyTo(piece) // so that what is summed is what is written
		write(piece.Bytes())
	}
	write(le.AppendUint64(nil, sum.Sum64()))
	return written, err
}

// Save writes the filter to a temporary file, and renames that to path.
func (f *Filter) Save(path string) error {
	f.mustBeOpen()
	dir, _ := filepath.Split(path)
	temporary := dir + ".ohbf-" + rand.Text()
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
