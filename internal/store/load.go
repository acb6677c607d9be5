package store

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/files"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// Load reads a saved filter into memory, or takes a snapshot of a live file.
func Load(path string, o *filter.Options) (*filter.Filter, error) { return fromFile(path, copying, o) }

// Open maps a saved filter copy-on-write, or attaches to a live file if o says Shared.
func Open(path string, o *filter.Options) (*filter.Filter, error) {
	if !o.Shared {
		return fromFile(path, mapping, o)
	}
	asked := *o
	asked.Shared = false
	f, err := attach(path, true, asked, asked.Accept)
	return f, namePath("open", path, err)
}

// Read reads one filter from r, and nothing past it.
func Read(r io.Reader, o *filter.Options) (*filter.Filter, error) {
	l := newLoader(copying, unknownSize)
	defer l.putBack()
	l.from = r
	return l.load(o)
}

// FromBytes makes a filter from a copy of its saved bytes.
func FromBytes(data []byte, o *filter.Options) (*filter.Filter, error) {
	return fromBuffer(data, copying, o)
}

// View makes a read-only filter over its saved bytes, which it does not copy.
func View(data []byte, o filter.Options) (*filter.Filter, error) {
	o.Access = filter.Some(stage.ReadOnly)
	return fromBuffer(data, viewing, &o)
}

// Inspect describes the filter in a file. It does not read the arrays.
func Inspect(path string) (shape.Description, error) {
	l, err := openFile(path, skipping)
	if err != nil {
		return shape.Description{}, err
	}
	defer l.close()
	h, err := l.firstHeader()
	h.Stages, h.Metadata = slices.Clone(h.Stages), strings.Clone(h.Metadata)
	if errors.Is(err, errLive) {
		var live *filter.Filter
		if live, err = attach(path, false, filter.Options{}, func(*shape.Description) error { return nil }); err == nil {
			defer live.Close()
			h.Description = live.Describe()
		}
	} else if err == nil && h.parts > 0 {
		_, err = l.oldParts(&h, 1)
	}
	return h.Description, namePath("inspect", path, err)
}

func fromBuffer(data []byte, how placement, o *filter.Options) (*filter.Filter, error) {
	l := newLoader(how, int64(len(data)))
	defer l.putBack()
	l.readFrom(data)
	return l.load(o)
}

func fromFile(path string, how placement, o *filter.Options) (*filter.Filter, error) {
	l, err := openFile(path, how)
	if err != nil {
		return nil, err
	}
	defer l.close()
	if l.size == unknownSize { // a pipe has no pages to share, and may go on after the filter
		l.how = copying
	} else if how == copying {
		l.buffered.Reset(l.file)
		l.from = &l.buffered
	}
	f, err := l.load(o)
	switch {
	case !errors.Is(err, errLive) || l.size == unknownSize:
	case how == mapping: // attaching first says so if this system cannot take the advice
		f, err = attach(path, false, *o, func(*shape.Description) error {
			return errs.New(errs.ErrMismatch, "this is a live file, which others may go on adding to; open it with the shared option (shared=True in Python) to see their adds, or load it for a snapshot")
		})
	default:
		f, err = snapshot(path, *o)
	}
	return f, namePath("load", path, err)
}

// snapshot copies a live file into memory.
func snapshot(path string, o filter.Options) (*filter.Filter, error) {
	live, err := attach(path, false, filter.Options{Host: o.Host}, func(d *shape.Description) error {
		private := *d
		private.Shared = false
		return o.Accept(&private)
	})
	if err != nil {
		return nil, err
	}
	defer live.Close()
	return live.Clone(o)
}

// openFile returns a loader that reads a file. The size of any but a regular one is unknown.
func openFile(path string, how placement) (*loader, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	var info os.FileInfo
	if info, err = file.Stat(); err != nil {
		_ = file.Close()
		return nil, err
	}
	l := newLoader(how, unknownSize)
	if l.from, l.file = file, file; info.Mode().IsRegular() {
		l.size = info.Size()
	}
	return l, nil
}

func (l *loader) close() {
	_ = l.file.Close() // only read
	l.putBack()
}
