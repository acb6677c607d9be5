package files

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// An ACL is a version of 4 bytes and then entries of 8: a tag, permissions and an id.
const (
	aclName                 = "system.posix_acl_access"
	aclHeader, aclEntrySize = 4, 8

	tagOwningGroup = 0x04
	tagGroup       = 0x08
	tagMask        = 0x10
	tagOthers      = 0x20
)

// keepACL gives a new file the ACL of the one at path, which also sets its mode. It returns
// false only if neither has one, so that it is safe to copy the mode instead.
func keepACL(file *os.File, path string, sameGroup bool) (done bool) {
	size, err := unix.Getxattr(path, aclName, nil)
	if hasNone(err) {
		err = unix.Fremovexattr(int(file.Fd()), aclName) // which it may have inherited from its directory
		return err != nil && !hasNone(err)
	}
	acl := make([]byte, max(size, 0))
	if size, err = unix.Getxattr(path, aclName, acl); err == nil && size == len(acl) && size > aclHeader {
		if !sameGroup {
			narrow(acl[aclHeader:])
		}
		_ = unix.Fsetxattr(int(file.Fd()), aclName, acl, 0)
	}
	return true
}

func hasNone(err error) bool { return errors.Is(err, unix.ENODATA) || errors.Is(err, unix.ENOTSUP) }

// narrow is for a file whose group has changed, so that anyone may have moved into the
// group or out of it. It leaves the group, and the others, what each such person had.
func narrow(entries []byte) {
	le, least := binary.LittleEndian, uint16(0o7)
	for entry := range slices.Chunk(entries, aclEntrySize) {
		if le.Uint16(entry)&(tagOwningGroup|tagGroup|tagMask|tagOthers) != 0 {
			least &= le.Uint16(entry[2:])
		}
	}
	for entry := range slices.Chunk(entries, aclEntrySize) {
		if le.Uint16(entry)&(tagOwningGroup|tagOthers) != 0 {
			le.PutUint16(entry[2:], least)
		}
	}
}
