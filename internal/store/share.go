package store

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/files"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/shape"
)

// Share returns a filter that lives in the file at path. It attaches to the file that
// is there, or first creates one from f. It inherits f's threads.
func Share(f *filter.Filter, path string) (*filter.Filter, error) {
	d, o := f.Describe(), filter.Options{}
	o.Inherit(f)
	matches := func(found *shape.Description) error {
		if found.Format < shape.Format && d.Keys.Form == keyformat.Text { // it has its key format from its metadata
			d.Keys = found.Keys
		}
		differences := found.Differences(&d)
		// Format 2 had no choice of growth, and a filter without a capacity has none either.
		if len(differences) == 0 && found.Format == shape.Format && d.Capacity != 0 {
			shape.Compare(&differences, "growth", found.Growth, d.Growth)
		}
		if len(differences) > 0 {
			return errs.New(errs.ErrMismatch, "the file holds another filter, whose values come first here: %v", differences)
		}
		return nil
	}
	shared, err := attach(path, true, o, matches)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(f, path, o); err == nil || errors.Is(err, fs.ErrExist) { // if so, another process won
			shared, err = attach(path, true, o, matches)
		}
	}
	return shared, namePath("share", path, err)
}

// create builds the file where nobody can see it, and links it into place whole.
func create(f *filter.Filter, path string, o filter.Options) error {
	d, stages, err := f.Snapshot()
	if err != nil {
		return err
	}
	draft, err := files.NewDraft(path, 0o666)
	if err != nil {
		return err
	}
	defer draft.Discard()
	file, err := livefile.Duplicate(draft.File)
	if err != nil {
		return err
	}
	h := liveHeader(d.Traits, d.First(), d.Metadata)
	if err = file.Prepare(true); err == nil {
		err = file.Extend(0, h.rootSize(), h.bytes)
	}
	if err != nil {
		file.Close()
		return err
	}
	shared, err := mapLive(file, &h, true, o)
	if err != nil {
		return err
	}
	defer shared.Close()
	if err := f.CopyTo(shared, &d, stages); err != nil {
		return err
	}
	if err := shared.Sync(); err != nil {
		return err
	}
	return draft.Create(path)
}

// attach maps a live file, if accept has no error for its description.
func attach(path string, wantToWrite bool, o filter.Options, accept func(*shape.Description) error) (*filter.Filter, error) {
	file, writable, err := livefile.Open(path, wantToWrite)
	if err != nil {
		return nil, err
	}
	h, err := headerAt(file, 0)
	if err == nil && !h.Shared {
		err = errs.New(errs.ErrMismatch, "this is a saved filter, not a live one; load it, and share it under another name")
	}
	if err == nil {
		err = cmp.Or(accept(&h.Description), needBytes(file, h.rootSize()))
	}
	if err == nil && wantToWrite { // a snapshot is of use on any file system
		err = file.Prepare(writable)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	f, err := mapLive(file, &h, writable, o)
	if err != nil {
		return nil, err
	}
	if err := f.FindStages(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// isLive reports whether a file is a shared filter's.
func isLive(path string) bool {
	file, _, err := livefile.Open(path, false)
	if err != nil {
		return false
	}
	defer file.Close()
	h, err := headerAt(file, 0)
	return err == nil && h.Shared
}
