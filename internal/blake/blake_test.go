package blake

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
)

func check(t *testing.T, size int, seed uint64, list [][]byte) {
	var secret []byte
	if seed != 0 {
		secret = binary.LittleEndian.AppendUint64(nil, seed)
	}
	h, n := New(size, seed), len(list)
	batch := make([]uint64, n*h.Lanes())
	h.SumMany(batch, &keys.Batch{Kind: keys.Slices, N: n, Slices: list}, 0, n)
	for i, key := range list {
		oracle, err := blake2b.New(size, secret)
		require.NoError(t, err)
		oracle.Write(key)
		digest := append(oracle.Sum(nil), make([]byte, 7)...)
		for j, lane := range h.Sum(new([MaxLanes]uint64), key) {
			if want := binary.LittleEndian.Uint64(digest[8*j:]); lane != want || batch[j*n+i] != want {
				t.Fatalf("size %d, seed %d, key %d of %d, length %d: lane %d is wrong", size, seed, i, n, len(key), j)
			}
		}
	}
}

func TestEveryLength(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		for length := range 3*blake2b.BlockSize + 10 {
			list := [][]byte{testkit.Guarded(t, testkit.Bytes(r, length)), testkit.GuardedStart(t, testkit.Bytes(r, length))}
			for range 14 + length%3 {
				list = append(list, testkit.Bytes(r, length))
			}
			check(t, 1+length%MaxSize, 0, list)
			check(t, 23, r.Uint64(), list)
		}
	})
}

func TestFixedWidthKeysEqualAList(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(3)
		for length := 1; length < blake2b.BlockSize+10; length++ {
			const start = 3
			n := 32 + length%3*7
			data := testkit.Guarded(t, testkit.Bytes(r, (start+n)*length))
			h := New(1+r.IntN(MaxSize), uint64(r.IntN(2)))
			got, want := make([]uint64, n*h.Lanes()), make([]uint64, n*h.Lanes())
			h.SumMany(got, &keys.Batch{Kind: keys.Fixed, N: start + n, Data: data, Width: length}, start, n)
			h.SumMany(want, &keys.Batch{Kind: keys.Slices, N: start + n, Slices: slices.Collect(slices.Chunk(data, length))}, start, n)
			require.Equal(t, want, got, "length %d", length)
		}
	})
}

func TestMixedLengthsAndEveryDigestSize(t *testing.T) {
	lengths := []int{0, 1, 7, 8, 9, 16, 127, 128, 129, 255, 256, 257, 1023, 1024, 1025, 5000}
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(2)
		for size := 1; size <= MaxSize; size++ {
			list := make([][]byte, size+r.IntN(20))
			for i := range list {
				list[i] = testkit.Bytes(r, lengths[r.IntN(1+size%len(lengths))])
			}
			check(t, size, 0, list)
			check(t, size, r.Uint64(), list)
		}
	})
}

func TestEveryKindOfBatchEqualsSingleKeys(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(4)
		for round := range testkit.OrShort(200, 40) {
			n, longest := 1+r.IntN(70), []int{9, 41, 140, 400}[round%4]
			batch := keys.Batch{N: n, Offsets32: []uint32{0}, Words: []uint64{0}}
			for range n {
				key := testkit.Bytes(r, r.IntN(1+r.IntN(longest)))
				batch.Slices, batch.Strings = append(batch.Slices, key), append(batch.Strings, string(key))
				batch.Data = append(batch.Data, key...)
				batch.Offsets32 = append(batch.Offsets32, uint32(len(batch.Data)))
				batch.Words = append(batch.Words, uint64(len(batch.Data)))
			}
			batch.Data = testkit.Guarded(t, batch.Data)
			h, start := New(1+r.IntN(MaxSize), uint64(r.IntN(2))), r.IntN(min(n, 3))
			count := 1 + r.IntN(n-start)
			for _, batch.Kind = range []keys.Kind{keys.Slices, keys.Strings, keys.Packed32, keys.Packed64, keys.Integers} {
				got, want := testkit.Guarded(t, make([]uint64, count*h.Lanes())), make([]uint64, count*h.Lanes())
				h.SumMany(got, &batch, start, count)
				for i := range count {
					key := batch.Slices[start+i]
					if batch.Kind == keys.Integers {
						key = binary.LittleEndian.AppendUint64(nil, batch.Words[start+i])
					}
					scatter(want[i:], count, h.Sum(new([MaxLanes]uint64), key))
				}
				require.Equal(t, want, got, "round %d, kind %d", round, batch.Kind)
			}
		}
	})
}
