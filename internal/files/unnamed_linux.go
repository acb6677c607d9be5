package files

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed returns a file that has no name yet, or nil if the file system has no
// such files or /proc is not there to name it through.
func openUnnamed(dir string, mode fs.FileMode) *os.File {
	file, err := open(dir, os.O_RDWR|unix.O_TMPFILE, mode)
	if err == nil && unix.Access(inProc(file), unix.F_OK) != nil {
		_ = file.Close() // nothing was written
		return nil
	}
	return file
}

func inProc(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

func linkUnnamed(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, inProc(file), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
