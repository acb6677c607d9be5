package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/ohbf/ohbf/ohbf"
)

// This file opens filters, and notices when one can no longer be trusted.

var errNotAFilter = errors.New("it is not a filter")

// opened is a filter that a command is using.
type opened struct {
	*ohbf.Filter
	name   string
	live   bool        // whether processes share its file, and change it in place
	mapped os.FileInfo // its file as last seen, if the filter lies in that

	toldOverfull bool
}

// mappedFiles names the files that a fault in memory can come from.
var mappedFiles []string

// trouble returns why the filter's last answers or adds cannot be relied on, or nil.
func (f *opened) trouble() error {
	if err := f.growthError(); err != nil || f.mapped == nil {
		return err
	}
	now, err := os.Stat(f.name)
	if err != nil || !os.SameFile(now, f.mapped) {
		return nil // a file that is removed or replaced keeps its contents
	} else if now.Size() < f.mapped.Size() || !f.live && !now.ModTime().Equal(f.mapped.ModTime()) {
		return fmt.Errorf("%s was cut short or overwritten while in use", f.name)
	}
	f.mapped = now
	return nil
}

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
	return checkMagic(file)
}

func checkMagic(file *os.File) error {
	start, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(filterMagic))))
	if err == nil && string(start) != filterMagic {
		err = errNotAFilter
	}
	if err != nil {
		return locate(file.Name(), err)
	}
	return nil
}

// isLive reports whether a file is one that processes share and change in place. It has an
// error if the file's header shows damage.
func isLive(path string) (bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || checkIsFilter(path) != nil {
		return false, nil
	}
	info, err := ohbf.Inspect(path)
	return info.Shared, err
}

// opener gives a filter in some way.
type opener func(...ohbf.Option) (*opened, error)

// inPlace attaches to a live file, or maps a saved one. It copies a live file that lies where
// none can be shared, as on NFS.
func inPlace(path string) opener {
	return func(options ...ohbf.Option) (*opened, error) {
		if err := checkIsFilter(path); err != nil {
			return nil, err
		}
		f := &opened{name: path}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			f.mapped, mappedFiles = info, append(mappedFiles, path)
		}
		var err error
		if f.live, err = isLive(path); err != nil {
			return nil, err
		} else if f.live {
			options = append(options, ohbf.Shared())
		}
		if f.Filter, err = ohbf.Open(path, options...); f.live && errors.Is(err, ohbf.ErrUnsupported) {
			return copied(path, nil)(options[:len(options)-1]...)
		}
		return f, err
	}
}

// copied reads a saved filter or a live one into memory, which leaves its file free to be
// replaced. A file that this run has locked is read through the lock, since SMB allows no other way.
func copied(path string, held *lock) opener {
	return func(options ...ohbf.Option) (f *opened, err error) {
		f, options = &opened{name: path}, append(options, ohbf.SingleWriter())
		if held.isOn(path) {
			f.Filter, err = readWhole((*os.File)(held), options)
		} else if err = checkIsFilter(path); err == nil {
			mappedFiles = append(mappedFiles, path) // as a live one is while it is copied
			f.Filter, err = ohbf.Load(path, options...)
		}
		return f, err
	}
}

func readWhole(file *os.File, options []ohbf.Option) (*ohbf.Filter, error) {
	if err := checkMagic(file); err != nil {
		return nil, err
	}
	data := bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	filter, err := ohbf.Read(data, options...)
	if _, past := data.Peek(1); err == nil && past == nil {
		err = fmt.Errorf("%w: there is more data after it", ohbf.ErrCorrupt)
	}
	if err != nil {
		return nil, locate(file.Name(), err)
	}
	return filter, nil
}

// withAnyHash is for a command that hashes no keys.
func (open opener) withAnyHash(options ...ohbf.Option) (*opened, error) {
	f, err := open(options...)
	if errors.Is(err, ohbf.ErrExternalHash) {
		return open(append(options, ohbf.WithHash(ohbf.External))...)
	}
	return f, err
}

// forKeys is for a command that goes on to read keys, which the input then makes as the filter does.
func (open opener) forKeys(in *input) (*opened, error) {
	f, err := open()
	if errors.Is(err, ohbf.ErrExternalHash) {
		return nil, fmt.Errorf("%s has an external hash, so only the program that made it can find its keys", f.name)
	} else if err != nil {
		return nil, err
	}
	return f, in.adopt(f)
}
