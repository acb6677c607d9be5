package ohbf_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// checkThreads does each operation with one thread and with several. The filters
// are crowded, so that many answers depend on the order of the keys.
func checkThreads(t *testing.T, first, second ohbf.Keys, threads int, create func(...ohbf.Option) *ohbf.Filter) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	var answers [2][]bool
	filters := [2]*ohbf.Filter{create(), create(ohbf.WithThreads(threads))}
	for i, f := range filters {
		n := second.Len()
		answers[i] = make([]bool, 2*n)
		f.AddMany(first)
		f.ContainsMany(second, answers[i][:n])
		f.TestAndAddMany(second, answers[i][n:])
	}
	require.True(t, slices.Equal(answers[0], answers[1]), "the answers of %d threads", threads)
	require.True(t, filters[0].Equal(filters[1]), "the bits of %d threads", threads)
	require.Equal(t, filters[0].Len(), filters[1].Len())
}

func TestThreadsGiveTheSameBitsAndAnswers(t *testing.T) {
	r, n, counts := testkit.Random(1), 170_001, []int{2, 5}
	if testing.Short() {
		n, counts = 66_001, counts[:1]
	}
	words := withRepeats(r, 2*n, r.Uint64)
	for _, c := range testkit.OrShort(slices.Concat(keyed, external), []config{keyed[0], keyed[3], external[0]}) {
		first, second := ohbf.Uint64Keys(words[:n]), ohbf.Uint64Keys(words[n:])
		if c.hash == ohbf.External {
			first, second = ohbf.HashKeys(words[:n]), must(ohbf.WideHashKeys(words, 2))
		}
		for i, mode := range modes {
			checkThreads(t, first, second, counts[i%len(counts)], func(more ...ohbf.Option) *ohbf.Filter {
				return c.new(t, uint64(n), 0.03, append(more, mode)...)
			})
		}
		checkThreads(t, first, second, counts[len(counts)-1], func(more ...ohbf.Option) *ohbf.Filter {
			return c.new(t, uint64(n), 0.2, more...)
		})
	}
}

func TestThreadsOnUnevenFilters(t *testing.T) { testkit.EachKernel(t, checkUnevenFilters) }

func checkUnevenFilters(t *testing.T) {
	n := testkit.OrShort(100_000, 66_000)
	words := testkit.Words(testkit.Random(2), n)
	same, lowest := ohbf.HashKeys(make([]uint64, n)), ohbf.HashKeys(sequence(0, n))
	for _, shape := range []struct {
		sizes  []uint64
		blocks uint64
	}{{[]uint64{5, 7}, 0}, {[]uint64{1 << 18}, 0}, {[]uint64{3, 512, 200_003, 7, 1021}, 0}, {[]uint64{255, 257}, 1}, {[]uint64{255, 257}, 7}} {
		for _, first := range []ohbf.Keys{same, lowest}[testkit.OrShort(0, 1):] {
			checkThreads(t, first, ohbf.HashKeys(words), 3, func(more ...ohbf.Option) *ohbf.Filter {
				return keep(t, must(ohbf.FromSizes(shape.sizes, append(more, ohbf.WithBlocks(shape.blocks), ohbf.WithHash(ohbf.External))...)))
			})
		}
	}
}

// Other goroutines must not be given memory that moves with this one's stack.
func TestThreadsLeaveLocalArraysToTheCaller(t *testing.T) {
	f := keyed[3].new(t, 1000, 0.01, ohbf.WithThreads(2))
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		var data [70_000]byte
		keys, _ := ohbf.FixedKeys(data[:], 1)
		f.AddMany(keys)
	}))
	assert.True(t, f.Contains([]byte{0}))
}

func TestThreadsOption(t *testing.T) {
	f := must(ohbf.New(10, 0.1, ohbf.WithThreads(3)))
	data := must(f.MarshalBinary())
	require.NoError(t, f.UnmarshalBinary(data))
	for want, got := range map[int]*ohbf.Filter{
		1: must(ohbf.FromBytes(data)), 2: must(f.Clone(ohbf.WithThreads(2))), 3: must(f.Clone()),
		256: must(ohbf.FromBytes(data, ohbf.WithThreads(256))),
	} {
		assert.Equal(t, want, got.Threads())
	}
	for _, threads := range []int{0, -1, 257} {
		option := ohbf.WithThreads(threads)
		for _, err := range []error{
			errorOf(ohbf.New(10, 0.1, option)), errorOf(ohbf.Plan(10, 0.1, option)), errorOf(ohbf.FromSizes([]uint64{5}, option)),
			errorOf(ohbf.FromBytes(data, option)), errorOf(f.Clone(option)),
		} {
			assert.ErrorIs(t, err, ohbf.ErrInvalidArgument)
			assert.ErrorContains(t, err, "from 1 to 256")
		}
	}
}
