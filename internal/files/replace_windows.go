package files

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

var open = os.OpenFile

// rename returns only when the change is on the disk, since Windows cannot sync a directory.
func rename(from, to string) error {
	wideFrom, err := windows.UTF16PtrFromString(from)
	if err != nil {
		return err
	}
	wideTo, err := windows.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	return windows.MoveFileEx(wideFrom, wideTo, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
}

func syncDirectory(string) error { return nil }

func leadsToDescriptor(string) bool { return false }

func keepAccess(file *os.File, _ string, old fs.FileInfo) { _ = file.Chmod(old.Mode().Perm()) }
