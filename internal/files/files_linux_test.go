package files

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func names(t *testing.T, dir string) (all []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	return all
}

// oldFile makes a file in a directory that anyone can reach and write to.
func oldFile(t *testing.T, mode fs.FileMode) (dir, path string) {
	dir = t.TempDir()
	path = filepath.Join(dir, "filter")
	require.NoError(t, errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, 0o777),
		os.WriteFile(path, []byte("old"), 0o600), os.Chmod(path, mode)))
	return dir, path
}

const alice, bob, staff = 60001, 60002, 60003

func needRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make files for other users")
	}
}

// as does work with the file access of a user who is in no group but their own.
func as(user int, work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // and the thread ends with the goroutine
		_, _ = unix.Setfsgid(user), unix.Setfsuid(user)
		work()
	}()
	<-done
}

// acl makes an ACL from tags, permissions and ids.
func acl(entries ...[3]uint32) []byte {
	data := binary.LittleEndian.AppendUint32(nil, 2)
	for _, e := range entries {
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, e[0]|e[1]<<16), e[2])
	}
	return data
}

// forBob lets bob write, and gives the group and the others these permissions.
func forBob(group, others uint32) []byte {
	const owner, user, noID = 0x01, 0x02, 1<<32 - 1
	return acl([3]uint32{owner, 6, noID}, [3]uint32{user, 6, bob}, [3]uint32{tagOwningGroup, group, noID},
		[3]uint32{tagMask, 6, noID}, [3]uint32{tagOthers, others, noID})
}

type access struct {
	owner, group uint32
	mode         fs.FileMode
	acl          string
}

func accessOf(t *testing.T, path string) access {
	info, err := os.Stat(path)
	require.NoError(t, err)
	acl := make([]byte, 100)
	size, _ := unix.Getxattr(path, aclName, acl)
	stat := info.Sys().(*syscall.Stat_t)
	return access{stat.Uid, stat.Gid, info.Mode(), string(acl[:max(size, 0)])}
}

func TestRootKeepsTheOwnerAndTheGroup(t *testing.T) {
	needRoot(t)
	_, path := oldFile(t, 0o640)
	require.NoError(t, os.Chown(path, alice, staff))
	require.NoError(t, Replace(path, writing("new")))
	assert.Equal(t, access{alice, staff, 0o640, ""}, accessOf(t, path))
}

func TestTheACLIsKept(t *testing.T) {
	_, path := oldFile(t, 0o600)
	require.NoError(t, unix.Setxattr(path, aclName, forBob(0, 0), 0))
	before := accessOf(t, path)
	require.NoError(t, Replace(path, writing("new")))
	assert.Equal(t, before, accessOf(t, path))
}

func TestTheDirectorysACLIsNotGained(t *testing.T) {
	dir, path := oldFile(t, 0o640)
	require.NoError(t, unix.Setxattr(dir, "system.posix_acl_default", forBob(4, 4), 0))
	before := accessOf(t, path)
	require.NoError(t, Replace(path, writing("new")))
	assert.Equal(t, before, accessOf(t, path))
}

func TestAnotherGroupGainsNothing(t *testing.T) {
	needRoot(t)
	for mode, narrowed := range map[fs.FileMode]fs.FileMode{0o640: 0o600, 0o664: 0o644, 0o604: 0o600} {
		_, path := oldFile(t, mode)
		require.NoError(t, os.Chown(path, alice, staff))
		as(alice, func() { assert.NoError(t, Replace(path, writing("new"))) })
		assert.Equal(t, access{alice, alice, narrowed, ""}, accessOf(t, path))
	}
	_, path := oldFile(t, 0o600)
	require.NoError(t, errors.Join(os.Chown(path, alice, staff), unix.Setxattr(path, aclName, forBob(6, 4), 0)))
	as(alice, func() { assert.NoError(t, Replace(path, writing("new"))) })
	assert.Equal(t, access{alice, alice, 0o664, string(forBob(4, 4))}, accessOf(t, path))
}

func TestADirectoryThatCannotBeRead(t *testing.T) {
	dir, path := oldFile(t, 0o666)
	require.NoError(t, os.Chmod(dir, 0o333))
	as(alice, func() { // or as whoever runs the test, if that is not root
		err := Replace(path, writing("new"))
		assert.ErrorIs(t, err, fs.ErrPermission)
		assert.ErrorContains(t, err, path+" is written, but a power cut could undo that")
	})
	require.NoError(t, os.Chmod(dir, 0o700))
	assert.Equal(t, "new", contents(t, path))
}

func TestALinkToADescriptorIsRefused(t *testing.T) {
	dir, path := oldFile(t, 0o600)
	output, err := Open(path)
	require.NoError(t, err)
	defer output.Close()
	links := [][2]string{
		{"stdout", inProc(output)}, {"indirect", "stdout"}, {"closed", "/proc/self/fd/999"},
		{"fd", "/proc/self/fd"}, {"relative", "fd/" + filepath.Base(inProc(output))},
	}
	for _, link := range links {
		name := filepath.Join(dir, link[0])
		require.NoError(t, os.Symlink(link[1], name))
		if link[0] != "fd" {
			assert.ErrorContains(t, Replace(name, writing("new")), "not a regular file", link[0])
		}
		target, _ := os.Readlink(name)
		assert.Equal(t, link[1], target)
	}
	assert.Equal(t, "old", contents(t, path))
}

func TestAnyOtherLinkIsReplaced(t *testing.T) {
	dir, path := oldFile(t, 0o600)
	link := filepath.Join(dir, "link")
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, Replace(link, writing("new")))
	assert.Equal(t, []string{"old", "new"}, []string{contents(t, path), contents(t, link)})
}

func TestADraftHasNoNameThatAKillCouldLeave(t *testing.T) {
	dir, path := oldFile(t, 0o600)
	require.NoError(t, Replace(path, func(w io.Writer) error {
		assert.Equal(t, []string{"filter"}, names(t, dir))
		return writing("new")(w)
	}))
	assert.ErrorIs(t, Replace(path, func(io.Writer) error { return io.ErrClosedPipe }), io.ErrClosedPipe)
	assert.Equal(t, "new", contents(t, path))
	assert.Equal(t, []string{"filter"}, names(t, dir))
}

// named makes a draft as it is on a file system that has no unnamed files.
func named(t *testing.T, dir, text string) *Draft {
	d := &Draft{dir: dir + "/"}
	d.temporary = d.temporaryName()
	var err error
	d.File, err = os.Create(d.temporary)
	require.NoError(t, errors.Join(err, writing(text)(d)))
	return d
}

func TestANamedDraft(t *testing.T) {
	defer func() { hardLink = os.Link }()
	for name, link := range map[string]func(string, string) error{
		"with hard links": os.Link,
		"as on FAT":       func(string, string) error { return syscall.EPERM },
		"as on SMB":       func(string, string) error { return syscall.EOPNOTSUPP },
	} {
		t.Run(name, func(t *testing.T) {
			hardLink = link
			dir, path := oldFile(t, 0o600)
			d := named(t, dir, "new")
			assert.Equal(t, syscall.EEXIST, d.Create(path))
			assert.Equal(t, "old", contents(t, path))
			require.NoError(t, d.rename(path))
			require.NoError(t, named(t, dir, "other").Create(path+"2"))
			assert.Equal(t, []string{"filter", "filter2"}, names(t, dir))
			assert.Equal(t, []string{"new", "other"}, []string{contents(t, path), contents(t, path+"2")})
		})
	}
}

func TestWithNoWayToCreateAFileWhole(t *testing.T) {
	dir := t.TempDir()
	assert.ErrorIs(t, renameUnlessTaken("", dir+"/filter"), errors.ErrUnsupported)
	// A rename into itself is refused with the code that a file system gives for an unknown flag.
	assert.ErrorIs(t, renameUnlessTaken(dir, dir+"/filter"), errors.ErrUnsupported)
	assert.Empty(t, names(t, dir))
}
