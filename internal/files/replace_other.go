//go:build !unix && !windows

package files

import (
	"io/fs"
	"os"
)

// A system such as WebAssembly's has no owners, and cannot sync a directory.

var open, rename = os.OpenFile, os.Rename

func syncDirectory(string) error { return nil }

func leadsToDescriptor(string) bool { return false }

func keepAccess(file *os.File, _ string, old fs.FileInfo) { _ = file.Chmod(old.Mode().Perm()) }
