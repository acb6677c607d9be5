package engine

import (
	"errors"
	"io"
	"os"

	"github.com/ohbf/ohbf/internal/files"
)

// Load reads a saved filter into memory, or takes a snapshot of a live file.
func Load(path string, o *Options) (Filter, error) { return fromFile(path, copying, o) }

// Open maps a saved filter copy-on-write, or attaches to a live file if o says Shared.
func Open(path string, o *Options) (Filter, error) {
	if !o.Shared {
		return fromFile(path, mapping, o)
	}
	asked := *o
	asked.Shared = false
	f, err := openShared(path, true, asked, asked.accept)
	return f, namePath("open", path, err)
}

// Read reads one filter from r, and nothing past it.
func Read(r io.Reader, o *Options) (Filter, error) {
	l := newLoader(copying)
	defer l.putBack()
	l.from, l.size = r, unknownSize
	return l.load(o)
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, o *Options) (Filter, error) { return fromBuffer(data, copying, o) }

// View makes a read-only filter over its saved bytes, which it does not copy.
func View(data []byte, o Options) (Filter, error) {
	o.ReadOnly = true
	return fromBuffer(data, viewing, &o)
}

// Inspect returns the description and the len of the filter in a file. It does not
// read the bits.
func Inspect(path string) (d Description, length uint64, err error) {
	file, size, err := openToRead(path)
	if err != nil {
		return d, 0, err
	}
	defer func() { _ = file.Close() }() // only read
	l := newLoader(copying)
	defer l.putBack()
	l.from, l.size = file, size
	if d, length, err = l.firstHeader(&Options{anyHash: true}); errors.Is(err, errLive) {
		var live Filter
		if live, err = openShared(path, false, Options{}, func(*Description) error { return nil }); err == nil {
			defer live.Close()
			return live.Describe(), live.Len(), nil
		}
	}
	return d, length, namePath("inspect", path, err)
}

// Replace puts the filter that load makes in the place of f, or on error leaves
// f as it was. The new one is as concurrent as f and has as many threads, and may
// have an external hash only if f has.
func (f *Filter) Replace(load func(*Options) (Filter, error)) error {
	var o Options
	if !f.Closed() {
		o.inherit(f)
	}
	if f.takes == takesHashes {
		o.Hash = Some(f.shape.hash)
	}
	loaded, err := load(&o)
	if err != nil {
		return err
	}
	f.Close()
	*f = loaded
	return nil
}

func fromBuffer(data []byte, how placement, o *Options) (Filter, error) {
	l := newLoader(how)
	defer l.putBack()
	l.data.Reset(data)
	l.from, l.size, l.buffer = &l.data, int64(len(data)), data
	return l.load(o)
}

func fromFile(path string, how placement, o *Options) (Filter, error) {
	file, size, err := openToRead(path)
	if err != nil {
		return Filter{}, err
	}
	defer func() { _ = file.Close() }() // only read
	l := newLoader(how)
	defer l.putBack()
	l.from, l.size, l.file = file, size, file
	if size == unknownSize { // a pipe has no pages to share, and may go on after the filter
		l.how = copying
	} else if how == copying {
		l.buffered.Reset(file)
		l.from = &l.buffered
	}
	f, err := l.load(o)
	if errors.Is(err, errLive) && size != unknownSize {
		f, err = snapshot(path, *o)
	}
	return f, namePath("load", path, err)
}

// snapshot copies a live file into memory.
func snapshot(path string, o Options) (Filter, error) {
	live, err := openShared(path, false, Options{Host: o.Host}, o.accept)
	if err != nil {
		return Filter{}, err
	}
	defer live.Close()
	return live.Clone(o)
}

// openToRead also returns the file's size, or unknownSize if it is not a regular file.
func openToRead(path string) (*os.File, int64, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return file, unknownSize, nil
	}
	return file, info.Size(), nil
}
