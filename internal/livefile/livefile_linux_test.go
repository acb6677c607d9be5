package livefile

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/ohbf/ohbf/internal/endian"
)

var (
	header     = []byte("header")
	allocating = []string{"tmpfs", "ext4", "xfs", "btrfs"}
)

func TestMain(m *testing.M) {
	if !endian.IsBig { // where no file can be opened
		m.Run()
	}
}

func newLiveFile(t *testing.T, path string, size uint64) File {
	f := create(t, path)
	require.NoError(t, f.Prepare(true))
	require.NoError(t, f.Extend(0, size, header))
	return f
}

// writeEveryPage writes as a filter does, through a mapping.
func writeEveryPage(t *testing.T, f File) {
	pages, err := unix.Mmap(int(f), 0, int(sizeOf(t, f)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	require.NoError(t, err)
	defer func() { require.NoError(t, unix.Munmap(pages)) }()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	require.NotPanics(t, func() {
		for at := 100; at < len(pages); at += 4096 {
			pages[at]++
		}
	})
	require.NoError(t, f.Sync())
}

func TestFileSystemsWithoutCoherentMappingsAreRefused(t *testing.T) {
	f := create(t, t.TempDir()+"/live")
	for magic, name := range map[uint32]string{0x6969: "NFS", 0xff534d42: "SMB", 0xfe534d42: "SMB", 0x65735546: "FUSE", 0x01021997: "9P"} {
		pretend(t, func(disk *unix.Statfs_t) { // the field's width differs by CPU
			binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Pointer(&disk.Type))[:], magic)
		})
		for _, writable := range []bool{false, true} {
			assert.ErrorIs(t, f.Prepare(writable), ErrUnsupported)
			assert.ErrorContains(t, f.Prepare(writable), "is on "+name)
		}
	}
}

func TestWithoutFallocate(t *testing.T) {
	onEach(t, []string{"ramfs", "ext3"}, func(t *testing.T, dir string) {
		f := create(t, dir+"/new")
		require.NoError(t, f.Prepare(true))
		err := f.Extend(0, mib, header)
		assert.ErrorIs(t, err, ErrUnsupported)
		assert.ErrorContains(t, err, "fallocate")

		require.NoError(t, os.WriteFile(dir+"/whole", make([]byte, mib), 0o666))
		whole := attach(t, dir+"/whole")
		assert.NoError(t, whole.Prepare(true), "a file with no holes needs nothing")
		require.NoError(t, os.Truncate(dir+"/whole", 2*mib))
		assert.ErrorIs(t, whole.Prepare(true), ErrUnsupported)
	})
}

func TestAFileThatWasMadeOutlivesAFullDisk(t *testing.T) {
	onEach(t, allocating, func(t *testing.T, dir string) {
		f := newLiveFile(t, dir+"/live", 4*mib)
		writeEveryPage(t, f)
		fill(t, dir)
		assert.NoError(t, attach(t, dir+"/live").Prepare(true))
		writeEveryPage(t, f)
		err := f.Extend(4*mib, 4*mib, header)
		assert.ErrorIs(t, err, unix.ENOSPC)
		assert.ErrorContains(t, err, "disk")
	})
}

func TestACopyIsGivenItsOwnSpace(t *testing.T) {
	for _, way := range []struct {
		option string
		kinds  []string
	}{{"--sparse=always", allocating}, {"--reflink=always", []string{"xfs", "btrfs"}}} {
		onEach(t, way.kinds, func(t *testing.T, dir string) {
			original := bytes.Repeat(append([]byte("some bits"), make([]byte, 64<<10)...), 64) // more extents than are read at once
			require.NoError(t, os.WriteFile(dir+"/original", original, 0o666))
			run(t, "cp", "--reflink=never", way.option, dir+"/original", dir+"/copy")
			f := attach(t, dir+"/copy")

			empty := fill(t, dir)
			assert.NoError(t, f.Prepare(false), "a reader needs no space")
			err := f.Prepare(true)
			assert.ErrorIs(t, err, unix.ENOSPC)
			assert.ErrorContains(t, err, "disk")

			empty()
			require.NoError(t, f.Prepare(true))
			after, err := os.ReadFile(dir + "/copy")
			require.NoError(t, err)
			assert.True(t, bytes.Equal(original, after))
			if fill(t, dir); f.Prepare(true) == nil {
				writeEveryPage(t, f)
			} else {
				assert.Contains(t, t.Name(), "btrfs", "only btrfs goes on copying, and so is refused")
			}
		})
	}
}

func TestAnOrdinaryUserLeavesTheFreeSpaceAlone(t *testing.T) {
	dir := mount(t, "ext4")
	f := newLiveFile(t, dir+"/live", mib)
	free := freeBytes(t, dir)
	asUser := func(id uintptr) { // on this thread alone
		_, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, 0, id, 0)
		require.Zero(t, errno)
	}
	asUser(60001)
	err := f.Extend(mib, free-4*mib, header)
	asUser(0)
	assert.ErrorIs(t, err, unix.ENOSPC)
	assert.ErrorContains(t, err, "its disk has", "it should have looked first")
	assert.Equal(t, free, freeBytes(t, dir))
	assert.NoError(t, f.Extend(mib, free-4*mib, header), "root may use the reserve")
}

// A quota, or another program that writes, can leave less room than the disk has said.
func TestAFailedExtensionGivesItsSpaceBack(t *testing.T) {
	onEach(t, allocating, func(t *testing.T, dir string) {
		f := newLiveFile(t, dir+"/live", mib)
		pretend(t, func(disk *unix.Statfs_t) { disk.Blocks = 0 })
		err := f.Extend(mib, freeBytes(t, dir)+mib, header)
		assert.ErrorIs(t, err, unix.ENOSPC)
		assert.ErrorContains(t, err, "disk is full")
		assert.EqualValues(t, mib, sizeOf(t, f))
		assert.EqualValues(t, mib, f.ownBytes())
		assert.NoError(t, f.Extend(mib, mib, header))
	})
}

func TestWhatAnotherProcessMakesIsNeverCut(t *testing.T) {
	path := t.TempDir() + "/live"
	f := newLiveFile(t, path, mib)
	sizeAfterGivingBack := func() uint64 {
		f.giveBack(mib, mib, len(header))
		return sizeOf(t, f)
	}
	for name, other := range map[string]File{"a stranger": attach(t, path), "a forked relative": f} {
		require.NoError(t, other.lock(unix.F_RDLCK, lockStart+7, 1))
		require.NoError(t, other.allocate(0, mib, mib))
		assert.EqualValues(t, 2*mib, sizeAfterGivingBack(), "%s is about to write the header", name)
		require.NoError(t, other.lock(unix.F_UNLCK, lockStart+7, 1))
		assert.EqualValues(t, mib, sizeAfterGivingBack(), "%s has failed too", name)
	}
	require.NoError(t, attach(t, path).Extend(mib, mib, header))
	assert.EqualValues(t, 2*mib, sizeAfterGivingBack(), "another process has succeeded")

	require.NoError(t, attach(t, path).lock(unix.F_WRLCK, lockStart, lockLength))
	assert.ErrorContains(t, f.Extend(2*mib, mib, header), "disk full", "another process is about to cut")
}

func TestExtendingAgainKeepsTheBytes(t *testing.T) {
	f := newLiveFile(t, t.TempDir()+"/live", mib)
	writeEveryPage(t, f)
	require.NoError(t, f.Extend(0, mib, header))
	start := make([]byte, 101)
	_, err := f.ReadAt(start, 0)
	require.NoError(t, err)
	assert.Equal(t, header, start[:len(header)])
	assert.EqualValues(t, 1, start[100])
}

func TestAKeptFileKnowsItsOwnDescriptor(t *testing.T) {
	dir := t.TempDir()
	newLiveFile(t, dir+"/live", mib)
	keep := func(f File) Kept {
		kept, err := Keep(f)
		require.NoError(t, err)
		return kept
	}
	for name, other := range map[string]File{"another file": create(t, dir+"/other"), "the same file": attach(t, dir+"/live")} {
		f, _, err := Open(dir+"/live", true)
		require.NoError(t, err)
		old := keep(f)
		require.NoError(t, f.Extend(mib, mib, header))
		again, err := old.File()
		require.NoError(t, err)
		assert.Equal(t, f, again)

		require.NoError(t, unix.Dup3(int(other), int(f), unix.O_CLOEXEC)) // the host closes the number, and it is reused
		current := keep(f)
		_, err = old.File()
		assert.EqualError(t, err, "the shared file's descriptor has been closed; attach to the file again", name)
		old.Close()
		_, err = current.File()
		require.NoError(t, err, name)

		current.Close()
		_, err = f.Size()
		assert.ErrorIs(t, err, unix.EBADF)
		_, err = current.File()
		assert.Error(t, err)
	}
	_, err := Kept{}.File()
	assert.Error(t, err)
}
