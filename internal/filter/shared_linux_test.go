package filter_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
	"github.com/ohbf/ohbf/internal/store"
)

var errNoRoom = errors.New("there is no room")

// A watchedFile is a real file that can be told to refuse stages.
type watchedFile struct {
	filter.Store
	refuses atomic.Bool
	synced  int // stages
}

func (w *watchedFile) Attach(earlier []*stage.Stage) (stage.Place, error) {
	if w.refuses.Load() {
		return stage.Place{}, errNoRoom
	}
	return w.Store.Attach(earlier)
}

func (w *watchedFile) Create(earlier []*stage.Stage, s shape.Shape) (stage.Place, error) {
	if w.refuses.Load() {
		return stage.Place{}, errNoRoom
	}
	return w.Store.Create(earlier, s)
}

func (w *watchedFile) Sync(stages []*stage.Stage) error {
	w.synced = len(stages)
	return w.Store.Sync(stages)
}

// eachFile runs test on a file of each kind. Each call of attach stands for another process.
func eachFile(t *testing.T, test func(t *testing.T, attach func() (*filter.Filter, *watchedFile))) {
	if cpu.IsBigEndian {
		t.Skip("this system has no shared files")
	}
	for name, o := range map[string]filter.Options{
		"plain": {}, "strict": {Growth: filter.Some(shape.Strict)},
		"counting": {Kind: filter.Some(shape.Counting)}, "expiring": {TTL: ttl, ManualClock: true},
	} {
		t.Run(name, func(t *testing.T) {
			o.Layout = filter.Some(shape.Blocked)
			empty, err := filter.New(2000, 1e-4, &o)
			require.NoError(t, err)
			path := filepath.Join(t.TempDir(), "live")
			test(t, func() (*filter.Filter, *watchedFile) {
				f, err := store.Share(empty, path)
				require.NoError(t, err)
				t.Cleanup(f.Close)
				file := new(watchedFile)
				f.WrapStore(func(s filter.Store) filter.Store { file.Store = s; return file })
				return f, file
			})
		})
	}
}

// doRange does an operation on the integers from start up to end, and counts those that were present.
func doRange(f *filter.Filter, op probe.Op, start, end uint64) (present int, err error) {
	var list []string
	for key := start; key < end; key++ {
		bytes := keys.Integer(key)
		list = append(list, string(bytes[:]))
	}
	out := make([]bool, len(list))
	err = f.Apply(op, &keys.Batch{Kind: keys.Strings, N: len(list), Strings: list}, out)
	return len(out) - probe.CountAbsent(out), err
}

func addRange(t *testing.T, f *filter.Filter, start, end uint64) {
	_, err := doRange(f, probe.Add, start, end)
	require.NoError(t, err)
}

func requireRange(t *testing.T, f *filter.Filter, start, end uint64) {
	present, err := doRange(f, probe.Contains, start, end)
	require.NoError(t, err)
	require.EqualValues(t, end-start, present)
}

func TestSyncCoversTheStagesThatAnotherProcessMade(t *testing.T) {
	eachFile(t, func(t *testing.T, attach func() (*filter.Filter, *watchedFile)) {
		f, file := attach()
		other, _ := attach()
		addRange(t, other, 0, 8000)
		file.refuses.Store(true)
		assert.ErrorIs(t, f.Sync(), errNoRoom)
		file.refuses.Store(false)
		require.NoError(t, f.Sync())
		assert.Greater(t, file.synced, 2)
		assert.Len(t, other.Describe().Stages, file.synced)
	})
}

func TestEveryCallThatCannotReachAStageSaysSo(t *testing.T) {
	eachFile(t, func(t *testing.T, attach func() (*filter.Filter, *watchedFile)) {
		f, file := attach()
		other, _ := attach()
		file.refuses.Store(true)
		addRange(t, other, 0, 4000)
		for _, op := range []probe.Op{probe.Contains, probe.TestAndAdd} {
			present, err := f.DoUint64(op, 9000)
			assert.True(t, present)
			assert.ErrorIs(t, err, errs.ErrCannotGrow)
			count, err := doRange(f, op, 9001, 9100)
			assert.Equal(t, 99, count)
			assert.ErrorIs(t, err, errNoRoom)
		}
		_, err := f.Clone(filter.Options{})
		assert.ErrorIs(t, err, errNoRoom, "a copy would lack keys")
		assert.ErrorIs(t, store.Save(f, filepath.Join(t.TempDir(), "saved")), errNoRoom)
		assert.NoError(t, other.Err())

		file.refuses.Store(false)
		for _, each := range []*filter.Filter{f, other} {
			requireRange(t, each, 0, 4000)
			requireRange(t, each, 9000, 9100)
		}
		assert.ErrorIs(t, f.Err(), errNoRoom, "some answers were wrong")
	})
}

func TestLookupsGiveTheRightAnswerOrTheErrorAsAStageComesIntoReach(t *testing.T) {
	eachFile(t, func(t *testing.T, attach func() (*filter.Filter, *watchedFile)) {
		var files [20]*watchedFile
		var filters [len(files)]*filter.Filter
		for i := range files {
			filters[i], files[i] = attach()
			files[i].refuses.Store(true)
		}
		other, _ := attach()
		addRange(t, other, 0, 4000)
		for i, f := range filters {
			var group sync.WaitGroup
			for range 4 {
				group.Go(func() {
					for tries := 0; ; tries++ {
						present, err := f.DoUint64(probe.Contains, 9000)
						count, batchErr := doRange(f, probe.Contains, 9000, 9004)
						assert.Equal(t, []bool{err != nil, batchErr != nil}, []bool{present, count > 0})
						if err == nil {
							return
						} else if runtime.Gosched(); tries == 5 {
							files[i].refuses.Store(false)
						}
					}
				})
			}
			group.Wait()
		}
	})
}

func TestAFilterThatCouldNotGrowDoesOnceItCan(t *testing.T) {
	eachFile(t, func(t *testing.T, attach func() (*filter.Filter, *watchedFile)) {
		f, file := attach()
		file.refuses.Store(true)
		added := uint64(0)
		for err := error(nil); err == nil; added++ {
			_, err = f.DoUint64(probe.Add, added)
		}
		assert.ErrorIs(t, f.Err(), errNoRoom)
		assert.Less(t, f.CurrentFPRate(), 1.5e-4, "it says so before its rate has suffered")
		_, err := f.DoUint64(probe.TestAndAdd, 0)
		assert.ErrorIs(t, err, errs.ErrCannotGrow, "every write says so")

		later, _ := attach()
		_, err = later.DoUint64(probe.TestAndAdd, 0) // even a repeat has it try
		require.NoError(t, err)
		assert.Len(t, later.Describe().Stages, 2)
		file.refuses.Store(false)
		addRange(t, f, added, 8000)
		requireRange(t, later, 0, 8000)
		assert.NoError(t, f.Err())
	})
}

func TestAFilterWhoseRateIsSpoiledSaysSoToLaterProcesses(t *testing.T) {
	eachFile(t, func(t *testing.T, attach func() (*filter.Filter, *watchedFile)) {
		f, file := attach()
		file.refuses.Store(true)
		_, err := doRange(f, probe.Add, 0, 30_000)
		require.ErrorIs(t, err, errNoRoom)

		later, _ := attach()
		_, err = later.DoUint64(probe.TestAndAdd, 1<<40)
		assert.ErrorIs(t, err, errs.ErrCannotGrow)
		assert.ErrorContains(t, err, "add the keys to a new filter")
		overfull, _ := later.Overfull()
		assert.True(t, overfull)
		requireRange(t, later, 0, 30_000)

		require.NoError(t, later.Clear())
		addRange(t, later, 0, 8000)
		assert.NoError(t, later.Err())
	})
}
