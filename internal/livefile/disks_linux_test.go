package livefile

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const mib = 1 << 20

// mount gives the test a small file system, which only the test's own thread can see.
func mount(t *testing.T, kind string) (dir string) {
	dir = t.TempDir()
	runtime.LockOSThread() // and the thread ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		t.Skip("this user cannot mount a file system:", err)
	}
	require.NoError(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	if kind == "tmpfs" || kind == "ramfs" {
		require.NoError(t, unix.Mount(kind, dir, kind, 0, "size=16m"))
	} else {
		mountImage(t, kind, dir)
	}
	t.Cleanup(func() { require.NoError(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	return dir
}

func mountImage(t *testing.T, kind, dir string) {
	if _, err := exec.LookPath("mkfs." + kind); err != nil {
		t.Skip(err)
	}
	if err := unix.Access("/dev/loop-control", unix.W_OK); err != nil {
		t.Skip("there are no loop devices:", err)
	}
	image := filepath.Join(t.TempDir(), "image")
	size, options := "32M", []string{"-q", "-m", "50"} // half is reserved for root
	switch kind {
	case "xfs":
		size, options = "300M", []string{"-q"}
	case "btrfs":
		options = []string{"-q", "--mixed"}
	}
	run(t, "truncate", "-s", size, image)
	run(t, "mkfs."+kind, append(options, image)...)
	run(t, "mount", "-o", "loop", image, dir)
}

func run(t *testing.T, program string, arguments ...string) {
	output, err := exec.Command(program, arguments...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// onEach runs a test on each of these file systems.
func onEach(t *testing.T, kinds []string, test func(t *testing.T, dir string)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, mount(t, kind)) })
	}
}

func freeBytes(t *testing.T, dir string) uint64 {
	var disk unix.Statfs_t
	require.NoError(t, unix.Statfs(dir, &disk))
	return disk.Bfree * uint64(disk.Bsize)
}

// fill takes all the room on a disk, until the function that it returns is called.
func fill(t *testing.T, dir string) (empty func()) {
	ballast := create(t, dir+"/ballast")
	for at, step := int64(0), int64(256*mib); step >= 4096; {
		if unix.Fallocate(int(ballast), 0, at, step) == nil {
			at += step
		} else {
			step /= 2
		}
	}
	return func() { require.NoError(t, errors.Join(unix.Ftruncate(int(ballast), 0), unix.Syncfs(int(ballast)))) }
}

func create(t *testing.T, path string) File {
	require.NoError(t, os.WriteFile(path, nil, 0o666))
	return attach(t, path)
}

func attach(t *testing.T, path string) File {
	f, writable, err := Open(path, true)
	require.NoError(t, err)
	require.True(t, writable)
	t.Cleanup(f.Close)
	return f
}

func sizeOf(t *testing.T, f File) uint64 {
	size, err := f.Size()
	require.NoError(t, err)
	return size
}

// pretend changes what every disk says of itself, until the test ends.
func pretend(t *testing.T, change func(*unix.Statfs_t)) {
	t.Cleanup(func() { statfs = unix.Fstatfs })
	statfs = func(fd int, disk *unix.Statfs_t) error {
		defer change(disk)
		return unix.Fstatfs(fd, disk)
	}
}
