package xxh

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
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

func TestMixedLengthsAgreeWithTheLibrary(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(2)
		for round := range 200 {
			seed, n := r.Uint64()*uint64(round%2), r.IntN(150)
			batch := keys.Batch{N: n, Offsets32: []uint32{0}, Words: []uint64{0}}
			for range n {
				key := testkit.Bytes(r, r.IntN(19)+256*(r.IntN(30)/29))
				if r.IntN(10) == 0 {
					key = testkit.Guarded(t, bytes.Repeat([]byte{0xff}, len(key)))
				}
				batch.Slices, batch.Strings = append(batch.Slices, key), append(batch.Strings, string(key))
				batch.Data = append(batch.Data, key...)
				batch.Offsets32 = append(batch.Offsets32, uint32(len(batch.Data)))
				batch.Words = append(batch.Words, uint64(len(batch.Data)))
			}
			batch.Data, batch.Words = testkit.Guarded(t, batch.Data), testkit.Guarded(t, batch.Words)
			for _, batch.Kind = range []keys.Kind{keys.Slices, keys.Strings, keys.Packed32, keys.Packed64} {
				h, start := New(seed), min(n, round%3)
				hashes := testkit.Guarded(t, make([]uint64, n-start))
				h.SumMany(hashes, &batch, start)
				for i, hash := range hashes {
					if key := batch.Slices[start+i]; hash != xxh3.HashSeed(key, seed) {
						t.Fatalf("kind %d, seed %d: wrong hash of %x", batch.Kind, seed, key)
					}
				}
			}
		}
	})
}
