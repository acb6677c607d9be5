package files

import (
	"errors"

	"golang.org/x/sys/unix"
)

// renameUnlessTaken renames a file, and fails if another has the new name.
// A file that has no name yet cannot be renamed.
func renameUnlessTaken(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if from == "" || errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return errCannotCreate
	}
	return err
}
