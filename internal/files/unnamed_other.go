//go:build !linux

package files

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has files without names.

func openUnnamed(string, fs.FileMode) *os.File { return nil }

func linkUnnamed(*os.File, string) error { return errors.ErrUnsupported }
