//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

var rename = os.Rename

func syncDirectory(path string) error {
	dir, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()                      // only read
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) { // that file system has nothing to sync
		return err
	}
	return nil
}

// leadsToDescriptor reports whether path is a descriptor's name, or a link to one, as
// /dev/stdout is. That can look like a regular file, but only the link would be replaced.
func leadsToDescriptor(path string) bool {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
		dir, _ := filepath.Split(path)
		dir, _ = filepath.EvalSymlinks(dir + ".")
		if dir, _ = filepath.Abs(dir); dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return true
		}
	}
	return false
}

// keepAccess gives a new file, which only its owner may use so far, the owner, group,
// mode and ACL of the old one at path. Whatever fails leaves the access narrower.
func keepAccess(file *os.File, path string, old fs.FileInfo) {
	owner := old.Sys().(*syscall.Stat_t)
	sameGroup := file.Chown(-1, int(owner.Gid)) == nil
	if mode := old.Mode().Perm(); !keepACL(file, path, sameGroup) {
		if !sameGroup { // anyone may now have moved into the group, or out of it
			both := mode >> 3 & mode & 0o7
			mode = mode&0o700 | both<<3 | both
		}
		_ = file.Chmod(mode) // some file systems have no modes
	}
	_ = file.Chown(int(owner.Uid), -1) // only root may
}
