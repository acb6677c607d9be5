//go:build !race

package ohbf_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// status returns a field of /proc/self/status, in bytes.
func status(name string) (kib float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), name+":")
	must(fmt.Sscan(rest, &kib))
	return 1024 * kib
}

// skipIfEmulated is for tests that qemu cannot run. `make test-cross` sets the variable.
func skipIfEmulated(t *testing.T, reason string) {
	if os.Getenv("OHBF_EMULATED") != "" {
		t.Skip(reason)
	}
}

const memoryIsTheEmulators = "/proc gives the emulator's memory, not the test's"

// peakDuring returns how far resident memory rose while work ran.
func peakDuring(t testing.TB, work func()) float64 {
	debug.FreeOSMemory()
	require.NoError(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	before := status("VmRSS")
	work()
	return status("VmHWM") - before
}

func TestResidentMemoryIsTheBits(t *testing.T) {
	skipIfEmulated(t, memoryIsTheEmulators)
	keys := ohbf.Uint64Keys(sequence(0, 1_000_000))
	out := make([]bool, keys.Len())
	for _, c := range []config{keyed[1], keyed[3]} {
		var f *ohbf.Filter
		use := func() {
			f = c.new(t, 55_000_000, 0.01, ohbf.Concurrent())
			f.TestAndAddMany(keys, out)
		}
		use() // so that out and the code are resident
		assert.Less(t, peakDuring(t, use), 1.01*float64(f.Bits().Size())+64<<10)
	}
}

func TestForgottenFiltersAreFreed(t *testing.T) {
	skipIfEmulated(t, memoryIsTheEmulators)
	before := status("VmSize")
	for range 40 {
		must(ohbf.New(50_000_000, 0.01)).AddUint64(1)
	}
	assert.Eventually(t, func() bool {
		runtime.GC()
		return status("VmSize") < before+300<<20
	}, time.Minute, 10*time.Millisecond)
}

// The collector cannot see mappings, and nothing else here gives it a reason to run.
func TestReloadingWithoutClosingHoldsAtMostThreeFilters(t *testing.T) {
	skipIfEmulated(t, memoryIsTheEmulators)
	original, path := keyed[3].new(t, 20_000_000, 0.01), filepath.Join(t.TempDir(), "filter")
	original.AddUint64(1)
	require.NoError(t, original.Save(path))
	size := float64(original.Bits().Size())
	require.NoError(t, original.Close())
	for _, load := range []func(string, ...ohbf.Option) (*ohbf.Filter, error){ohbf.Load, ohbf.Open} {
		var current atomic.Pointer[ohbf.Filter]
		peak := peakDuring(t, func() {
			for range 12 {
				current.Store(must(load(path)))
				require.True(t, current.Load().ContainsUint64(1))
			}
		})
		assert.Less(t, peak, 3*size+4<<20)
		require.NoError(t, current.Load().Close())
	}
}

func TestSaveKeepsPermissionsAndSparesDevices(t *testing.T) {
	f, path := holding(t, keyed[0], 0, 1), filepath.Join(t.TempDir(), "filter")
	defer syscall.Umask(syscall.Umask(0o022))
	for _, mode := range []fs.FileMode{0o644, 0o600, 0o664} {
		_ = os.Chmod(path, mode) // the first time there is no file
		require.NoError(t, f.Save(path))
		assert.Equal(t, mode, must(os.Stat(path)).Mode())
	}
	pipe := path + ".pipe"
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	assert.ErrorContains(t, f.Save(pipe), "not a regular file")
	go func() { assert.NoError(t, os.WriteFile(pipe, must(f.MarshalBinary()), 0)) }()
	assert.True(t, must(ohbf.Open(pipe)).Equal(f))
}

func TestInterruptedSaveKeepsTheOldFile(t *testing.T) {
	skipIfEmulated(t, "the test binary cannot start itself without the emulator")
	if path := os.Getenv("OHBF_SAVE_TO"); path != "" {
		f := keyed[3].new(t, 20_000_000, 0.01)
		if os.Getenv("OHBF_DISK") == "full" {
			require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}))
			require.ErrorIs(t, f.Save(path), syscall.EFBIG)
			return
		}
		for {
			require.NoError(t, f.Save(path))
		}
	}
	dir := t.TempDir()
	old, path := holding(t, keyed[0], 0, 100), filepath.Join(dir, "filter")
	require.NoError(t, old.Save(path))
	saver := func(disk string) *exec.Cmd {
		command := exec.Command(os.Args[0], "-test.run=^TestInterruptedSaveKeepsTheOldFile$")
		command.Env = append(os.Environ(), "OHBF_SAVE_TO="+path, "OHBF_DISK="+disk)
		return command
	}
	output, err := saver("full").CombinedOutput()
	require.NoError(t, err, string(output))
	assert.True(t, must(ohbf.Load(path)).Equal(old))
	assert.Len(t, must(os.ReadDir(dir)), 1)

	for range 20 {
		victim := saver("roomy")
		require.NoError(t, victim.Start())
		assert.Eventually(t, func() bool { return stopInASave(victim.Process, dir) }, time.Minute, time.Millisecond)
		require.NoError(t, victim.Process.Kill())
		require.Error(t, victim.Wait())
		survivor := keep(t, must(ohbf.Load(path)))
		assert.True(t, survivor.Equal(old) || survivor.Layout() == ohbf.Blocked)
		assert.Len(t, must(os.ReadDir(dir)), 1)
	}
}

// stopInASave stops a process, and leaves it so if it has begun to write a new file in dir
// and has megabytes to go.
func stopInASave(process *os.Process, dir string) bool {
	_ = process.Signal(syscall.SIGSTOP)
	for _, descriptor := range must(filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", process.Pid))) {
		name, _ := os.Readlink(descriptor)
		info, err := os.Stat(descriptor)
		if err == nil && filepath.Dir(name) == dir && info.Size() > 64<<10 && info.Size() < 16<<20 {
			return true
		}
	}
	_ = process.Signal(syscall.SIGCONT)
	return false
}

func TestOpenOfAFileLargerThanMemory(t *testing.T) {
	skipIfEmulated(t, memoryIsTheEmulators)
	var system syscall.Sysinfo_t
	require.NoError(t, syscall.Sysinfo(&system))
	blocks := min(uint64(system.Totalram+system.Totalswap)*uint64(system.Unit)/32, 1<<32) //nolint:unconvert // These fields have 32 bits on some CPUs.

	// The header of a filter with one block, changed to claim more.
	small := must(keep(t, must(ohbf.FromSizes([]uint64{255, 257}, ohbf.WithBlocks(1)))).MarshalBinary())
	format3(small).setWord(128, blocks)
	header := format3(small).sealHeader()[:192]
	path := filepath.Join(t.TempDir(), "filter")
	require.NoError(t, os.WriteFile(path, header, 0o600))
	require.NoError(t, os.Truncate(path, int64(len(header))+64*int64(blocks)+16))

	f, err := ohbf.Open(path, ohbf.SkipChecksum())
	if math.MaxInt == math.MaxInt32 {
		require.ErrorIs(t, err, ohbf.ErrOutOfMemory)
		return
	}
	f = keep(t, must(f, err))
	f.AddString("alice")
	assert.True(t, f.ContainsString("alice") && !f.ContainsString("bob"))
}

func TestFileOverTwoGiB(t *testing.T) {
	const size = 1<<31 + 1<<20
	f, err := ohbf.FromSizes([]uint64{255, 257}, ohbf.WithBlocks(size/64), ohbf.WithHash(ohbf.External))
	if math.MaxInt < size {
		require.ErrorIs(t, err, ohbf.ErrOutOfMemory)
		return
	}
	keys, path := ohbf.HashKeys([]uint64{0, 1 << 63, math.MaxUint64}), filepath.Join(t.TempDir(), "filter")
	keep(t, must(f, err)).AddMany(keys)
	skipIfEmulated(t, memoryIsTheEmulators)
	assert.Less(t, peakDuring(t, func() { writeSparse(t, f, path) }), 0.01*size)
	for _, load := range []func(string, ...ohbf.Option) (*ohbf.Filter, error){ohbf.Load, ohbf.Open} {
		var loaded *ohbf.Filter
		assert.Less(t, peakDuring(t, func() { loaded = must(load(path, ohbf.WithHash(ohbf.External))) }), 1.05*size)
		assert.Equal(t, 3, countPresent(loaded, keys))
		require.NoError(t, loaded.Close())
	}
}

// sparse seeks over zeros, which spares the disk.
type sparse struct{ *os.File }

func (w sparse) Write(p []byte) (int, error) {
	if bytes.Count(p, []byte{0}) < len(p) {
		return w.File.Write(p)
	}
	_, err := w.Seek(int64(len(p)), io.SeekCurrent)
	return len(p), err
}

func writeSparse(t *testing.T, f *ohbf.Filter, path string) {
	file := must(os.Create(path))
	must(f.WriteTo(sparse{file}))
	require.NoError(t, file.Close())
}
