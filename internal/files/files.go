// Package files opens files, and puts new ones in place so that nobody sees half of one.
// What differs by system is in the files named for it.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

var errCannotCreate = fmt.Errorf("this file system has no hard links, nor another way to create a file whole: %w", errors.ErrUnsupported)

// Open opens a file to read.
func Open(path string) (*os.File, error) { return open(path, os.O_RDONLY, 0) }

// Draft is a new file that has yet to be put in place. Where the system allows it, a draft
// has no name, and so vanishes with a process that is killed.
type Draft struct {
	*os.File
	dir       string // with its last separator, or empty
	temporary string // the draft's name, if it has one
}

// NewDraft makes an empty draft beside path. The caller must Discard it.
func NewDraft(path string, mode fs.FileMode) (*Draft, error) {
	dir, _ := filepath.Split(path)
	d := &Draft{File: openUnnamed(dir+".", mode), dir: dir}
	if d.File != nil {
		return d, nil
	}
	var err error
	d.temporary = d.temporaryName()
	if d.File, err = open(d.temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, withoutName(err)
	}
	return d, nil
}

// temporaryName uses the time too, since the children of one fork can share a random seed.
// crypto/rand would start Go's poller.
func (d *Draft) temporaryName() string {
	return fmt.Sprintf("%s.ohbf-%016x%016x", d.dir, rand.Uint64(), time.Now().UnixNano())
}

// Discard closes the draft, and removes its temporary name.
func (d *Draft) Discard() {
	_ = d.Close() // what is to be kept has been synced
	if d.temporary != "" {
		_ = os.Remove(d.temporary) // a failure leaves a spare file, and no harm
		d.temporary = ""
	}
}

// hardLink is a variable so that a test can take it away.
var hardLink = os.Link

func (d *Draft) link(path string) error {
	if d.temporary == "" {
		return linkUnnamed(d.File, path)
	}
	return withoutName(hardLink(d.temporary, path))
}

// Create puts a draft that has been synced at path, unless a file is there. If the file
// system has no atomic way to do that, the error matches [errors.ErrUnsupported].
func (d *Draft) Create(path string) error {
	err := d.link(path)
	if errors.Is(err, syscall.EPERM) || errors.Is(err, errors.ErrUnsupported) { // it has no hard links
		err = renameUnlessTaken(d.temporary, path)
	}
	if err != nil {
		return err
	}
	d.Discard()
	return d.makeDurable(path)
}

func (d *Draft) makeDurable(path string) error {
	if err := syncDirectory(d.dir + "."); err != nil {
		return fmt.Errorf("%s is written, but a power cut could undo that, since its directory cannot be synced: %w", path, withoutName(err))
	}
	return nil
}

// Replace puts a file with the bytes that write gives at path, atomically and durably.
// The new file has the access of the one that it replaces, as far as this process may grant it.
func Replace(path string, write func(io.Writer) error) error {
	d, err := replace(path, write)
	if err != nil {
		return &fs.PathError{Op: "save", Path: path, Err: withoutName(err)}
	}
	return d.makeDurable(path)
}

func replace(path string, write func(io.Writer) error) (*Draft, error) {
	old, _ := os.Stat(path) // nil unless there is a file whose access can be kept
	if old != nil && !old.Mode().IsRegular() && !old.IsDir() || leadsToDescriptor(path) {
		return nil, errors.New("not a regular file; write to it as a stream")
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old one's owner and group
	}
	d, err := NewDraft(path, mode)
	if err != nil {
		return nil, err
	}
	defer d.Discard()
	if err := write(d); err != nil {
		return nil, err
	}
	if old != nil {
		keepAccess(d.File, path, old)
	}
	if err := d.Sync(); err != nil {
		return nil, err
	}
	return d, d.rename(path)
}

// rename first gives the draft a name, since no system call links a file over another.
func (d *Draft) rename(path string) error {
	if d.temporary == "" {
		if d.link(path) == nil { // there was no other
			return nil
		}
		name := d.temporaryName()
		if err := d.link(name); err != nil {
			return err
		}
		d.temporary = name
	}
	if err := d.Close(); err != nil {
		return err
	}
	if err := rename(d.temporary, path); err != nil {
		return err
	}
	d.temporary = ""
	return nil
}

// withoutName takes the temporary name out of an error.
func withoutName(err error) error {
	switch named := err.(type) { //nolint:errorlint // a wrapped one has its own words
	case *fs.PathError:
		return named.Err
	case *os.LinkError:
		return named.Err
	}
	return err
}
