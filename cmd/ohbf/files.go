package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/ohbf/ohbf/ohbf"
)

// This file opens, locks and saves the files that hold filters.

var errNotAFilter = errors.New("it is not a filter")

// checkIsFilter tells a file of some other kind from a filter, whole or damaged. It leaves
// whatever is not a regular file to the library, since reading a pipe would use it up.
func checkIsFilter(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return locate(path, err)
	} else if !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return locate(path, err)
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(filterMagic))))
	if err == nil && string(start) != filterMagic {
		err = errNotAFilter
	}
	if err != nil {
		return locate(path, err)
	}
	return nil
}

// isLive reports whether a file is one that processes share and change in place.
func isLive(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	info, err := ohbf.Inspect(path)
	return err == nil && info.Shared
}

// loader is ohbf.Open, which maps a file, or ohbf.Load, which leaves it free to be replaced.
type loader func(string, ...ohbf.Option) (*ohbf.Filter, error)

// open attaches to a live file, or reads a saved one with load.
func open(path string, load loader, options ...ohbf.Option) (*ohbf.Filter, error) {
	if err := checkIsFilter(path); err != nil {
		return nil, err
	}
	if isLive(path) {
		return ohbf.Open(path, append(options, ohbf.Shared())...)
	}
	return load(path, options...)
}

// openAnyHash is open for a command that hashes no keys.
func openAnyHash(path string, load loader) (*ohbf.Filter, error) {
	filter, err := open(path, load)
	if errors.Is(err, ohbf.ErrExternalHash) {
		return open(path, load, ohbf.WithHash(ohbf.External))
	}
	return filter, err
}

// openForKeys is open for a command that goes on to read keys, in the filter's format.
func openForKeys(path string, load loader, keys *keyFormat) (*ohbf.Filter, error) {
	filter, err := open(path, load)
	if errors.Is(err, ohbf.ErrExternalHash) {
		return nil, fmt.Errorf("%s has an external hash, so only the program that made it can find its keys", path)
	} else if err != nil {
		return nil, err
	}
	return filter, keys.adopt(path, filter.Metadata())
}

// followLinks returns the file that a path leads to, so that saving keeps a link as it is.
func followLinks(path string) string {
	if link, err := os.Lstat(path); err == nil && link.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}

// checkWritable refuses a file that the user may not change, though a rename could replace it.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: a filter can be saved only in a regular file", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return locate(path, err)
	}
	return file.Close()
}

// checkReplaceable refuses to save a new filter where that cannot work, or would destroy
// anything but a saved filter.
func checkReplaceable(path string) error {
	if path == "-" {
		return errors.New("a filter needs a file's name, which - is not")
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return locate(path, err)
		}
		return nil
	}
	if err := checkWritable(path); err != nil || info.Size() == 0 {
		return err
	}
	if err = checkIsFilter(path); errors.Is(err, errNotAFilter) {
		return fmt.Errorf("%w, so it is not replaced; the first argument names the filter to make", err)
	} else if isLive(path) {
		return fmt.Errorf("%s is a live shared file, which others may be using; add to it, or remove it first", path)
	}
	return err
}

// lock waits until no other run is changing a saved filter. A file that does not exist needs no lock.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	const retry, patience = 10 * time.Millisecond, 2 * time.Second
	name, flags := path, os.O_RDWR
	if runtime.GOOS == "windows" { // which cannot replace a file that is locked
		name, flags = path+".lock", os.O_RDWR|os.O_CREATE
	}
	notice := time.AfterFunc(patience, func() { say("waiting for another run to finish with %s", path) })
	defer notice.Stop()
	for {
		held := flock.New(name, flock.SetFlag(flags), flock.SetPermissions(0o666))
		unlock = func() { _ = held.Unlock() } // the end of the process unlocks it too
		if _, err := held.TryLockContext(ctx, retry); errors.Is(err, fs.ErrNotExist) {
			return unlock, nil
		} else if err != nil {
			return nil, locate(name, err)
		}
		// The run that held the lock may have put another file in the place of this one.
		locked, err := held.Stat()
		if err != nil {
			return nil, err
		}
		if current, err := os.Stat(name); err == nil && os.SameFile(locked, current) {
			return unlock, nil
		}
		unlock()
	}
}

// change is a filter that is open for writing. A live one changes in place. A saved one is
// locked against other runs, and its file changes only by commit.
type change struct {
	*ohbf.Filter
	path   string
	live   bool
	unlock func()
}

func beginChange(ctx context.Context, path string, keys *keyFormat) (*change, error) {
	c := &change{path: followLinks(path), live: isLive(path), unlock: func() {}}
	err := checkWritable(c.path)
	if err == nil && !c.live {
		c.unlock, err = lock(ctx, c.path)
	}
	if err != nil {
		return nil, err
	}
	if c.Filter, err = openForKeys(path, ohbf.Load, keys); err != nil {
		c.unlock()
		return nil, err
	}
	return c, nil
}

func (c *change) commit() error {
	if c.live {
		return c.Sync()
	}
	return c.Save(c.path)
}
