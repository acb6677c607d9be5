package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"syscall"

	"github.com/ohbf/ohbf/internal/files"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/memory"
)

// A live file is the region of a shared filter, control area included, and after it
// the regions of any stages. Its header never changes. docs/format.md is the reference.

// stateID is the word of the control area's state that tells one live file from another.
const stateID = 2

// Share returns a filter that lives in the file at path. It attaches to the file that
// is there, or first creates one from f. It inherits f's threads.
func (f *Filter) Share(path string, host *Host) (Filter, error) {
	d, o := f.Describe(), Options{Threads: f.Options().Threads, Host: host}
	matches := func(found *Description) error {
		if differences := found.differences(&d); differences != "" {
			return failure(ErrMismatch, "the file holds another filter: %s", differences)
		}
		return nil
	}
	shared, err := openShared(path, true, o, matches)
	if errors.Is(err, fs.ErrNotExist) {
		if err = f.createShared(path, host); err == nil || errors.Is(err, fs.ErrExist) { // if so, another process won
			shared, err = openShared(path, true, o, matches)
		}
	}
	return shared, namePath("share", path, err)
}

// namePath makes an error say which file it is about.
func namePath(operation, path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); err == nil || named {
		return err
	}
	if errno, bare := err.(syscall.Errno); bare { //nolint:errorlint // a wrapped one has its own words
		return &fs.PathError{Op: operation, Path: path, Err: errno}
	}
	if errors.Is(err, livefile.ErrUnsupported) {
		err = failure(ErrUnsupported, "%w", err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// createShared builds the file where nobody can see it, and links it into place whole.
func (f *Filter) createShared(path string, host *Host) error {
	if err := f.Trouble(Contains); err != nil {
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

	length, d := f.Len(), f.Describe()
	live := Description{Shape: d.Shape, Traits: d.Traits, Metadata: d.Metadata}
	live.Shared = true
	o := Options{Concurrent: true, Host: host, File: file}
	if err := file.Extend(0, regionSize(&live, &o), encodeHeader(nil, &live, 0)); err != nil {
		file.Close()
		return err
	}
	shared, err := mapShared(&live, &o)
	if err != nil {
		return err
	}
	defer shared.Close()
	if err := f.copyTo(&shared, &d, length); err != nil {
		return err
	}
	if err := shared.Sync(); err != nil {
		return err
	}
	return draft.Create(path)
}

// openShared attaches to a live file, if accept has no error for its description.
func openShared(path string, wantToWrite bool, o Options, accept func(*Description) error) (Filter, error) {
	file, writable, err := livefile.Open(path, wantToWrite)
	if err != nil {
		return Filter{}, err
	}
	o.File, o.Concurrent, o.ReadOnly = file, writable, !writable
	d, err := readLiveHeader(file, 0, func(d *Description) uint64 { return regionSize(d, &o) })
	if err == nil && !d.Shared {
		err = failure(ErrMismatch, "this is a saved filter, not a live one; load it, and share it under another name")
	}
	if err == nil {
		err = accept(&d)
	}
	if err != nil {
		file.Close()
		return Filter{}, err
	}
	f, err := mapShared(&d, &o)
	if c, grows := f.contents.(*chain); grows {
		if err = c.attachUpTo(c.wanted()); err != nil {
			f.Close()
		}
	}
	return f, err
}

// readLiveHeader reads the header at an offset, and checks that the file has all the
// bytes that go with it.
func readLiveHeader(file livefile.File, offset uint64, sizeOf func(*Description) uint64) (Description, error) {
	size, err := file.Size()
	if err != nil {
		return Description{}, err
	}
	header, err := readHeader(io.NewSectionReader(file, int64(offset), maxLen), new([maxFixedHeader]byte))
	if err != nil {
		return Description{}, err
	}
	d, _, err := decodeHeader(header)
	if err == nil && (d.Shared || offset > 0) && size < offset+sizeOf(&d) {
		err = failure(ErrCorrupt, "the data is truncated: it has %d bytes of %d", size, offset+sizeOf(&d))
	}
	return d, err
}

// mapShared takes charge of o.File. Only a growing filter keeps it open.
func mapShared(d *Description, o *Options) (Filter, error) {
	region, err := sharedMemory(o.File, 0, regionSize(d, o), o)
	if err != nil || d.Kind != Growing {
		o.File.Close()
	}
	if err != nil {
		return Filter{}, err
	}
	return assemble(region, d, o), nil
}

// Sync waits until a shared filter's keys are on the disk.
func (f *Filter) Sync() error {
	defer runtime.KeepAlive(f)
	if f.mustBeOpen(); !f.traits.Shared {
		return failure(ErrWrongKind, "this filter is not shared, and has no file to sync; save it")
	}
	for _, part := range append(slices.Clip(f.stages()), f) {
		if err := memory.Sync(part.region.Bytes); err != nil {
			return fmt.Errorf("ohbf: cannot sync the shared file: %w", err)
		}
	}
	return f.Trouble(Contains)
}

// isLive reports whether a file is a shared filter's.
func isLive(path string) bool {
	file, _, err := livefile.Open(path, false)
	if err != nil {
		return false
	}
	defer file.Close()
	d, _ := readLiveHeader(file, 0, func(*Description) uint64 { return 0 })
	return d.Shared
}
