package xxh

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf/internal/keys"
)

func TestAgreesWithTheLibrary(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		for _, seed := range []uint64{0, 1, 42, math.MaxUint64, r.Uint64()} {
			h := New(seed)
			for width := 1; width <= 260; width++ {
				const n = 19
				data, hashes := testkit.Guarded(t, testkit.Bytes(r, n*width)), make([]uint64, n)
				h.SumMany(hashes, &keys.Batch{Kind: keys.Fixed, N: n, Data: data, Width: width}, 0)
				for i, hash := range hashes {
					key := data[i*width:][:width]
					require.Equal(t, xxh3.HashSeed(key, seed), hash, "width %d", width)
					require.Equal(t, hash, h.Sum(key))
					if width == 8 {
						require.Equal(t, hash, h.SumUint64(binary.LittleEndian.Uint64(key)))
					}
				}
			}
			require.Equal(t, xxh3.HashSeed(nil, seed), h.Sum(nil))
		}
	})
}
