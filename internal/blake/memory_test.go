package blake

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/testkit"
)

func TestAlternatingHashersAllocateNothing(t *testing.T) {
	lengths := []int{0, 16, blockSize, blockSize + 1, 2000}
	if relaxed.RaceDetector {
		lengths = lengths[:3] // the detector makes a sync.Pool drop what it is given
	}
	testkit.EachKernel(t, func(t *testing.T) {
		hashers := []*Hasher{New(8, 0), New(23, 0), New(23, 1), New(64, 2)}
		require.Zero(t, testing.AllocsPerRun(10, func() {
			var data [20 * 2000]byte // stays on the stack only if keys do not escape
			var digests [20 * MaxLanes]uint64
			for _, length := range lengths {
				for _, h := range hashers {
					h.Sum((*[MaxLanes]uint64)(digests[:]), data[:length])
					h.SumMany(digests[:], &keys.Batch{Kind: keys.Fixed, N: 20, Data: data[:], Width: length}, 0, 20)
				}
			}
		}))
	})
}
