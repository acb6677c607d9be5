package xxh

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
)

func TestAgreesWithTheLibrary(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(1)
		for _, seed := range testkit.OrShort([]uint64{0, 1, 42, math.MaxUint64, r.Uint64()}, []uint64{0, 42}) {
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

// everyKind returns the keys as each kind of batch that takes mixed lengths.
// The packed ones have their data next to an unreadable page, as guard puts it.
func everyKind(t *testing.T, list [][]byte, guard func(testing.TB, []byte) []byte) (batches []keys.Batch) {
	batch := keys.Batch{N: len(list), Slices: testkit.Guarded(t, list), Offsets32: []uint32{0}, Words: []uint64{0}}
	for _, key := range list {
		batch.Strings = append(batch.Strings, unsafe.String(unsafe.SliceData(key), len(key)))
		batch.Data = append(batch.Data, key...)
		batch.Offsets32 = append(batch.Offsets32, uint32(len(batch.Data)))
		batch.Words = append(batch.Words, uint64(len(batch.Data)))
	}
	batch.Data, batch.Words, batch.Offsets32 = guard(t, batch.Data), testkit.Guarded(t, batch.Words), testkit.Guarded(t, batch.Offsets32)
	for _, batch.Kind = range []keys.Kind{keys.Slices, keys.Strings, keys.Packed32, keys.Packed64} {
		batches = append(batches, batch)
	}
	return batches
}

func requireHashes(t *testing.T, list [][]byte, batches []keys.Batch, seed uint64) {
	h := New(seed)
	for _, batch := range batches {
		hashes := make([]uint64, len(list))
		h.SumMany(hashes, &batch, 0)
		for i, key := range list {
			if hashes[i] != xxh3.HashSeed(key, seed) {
				t.Fatalf("kind %d, seed %d: wrong hash of key %d, of %d bytes", batch.Kind, seed, i, len(key))
			}
		}
	}
	runtime.KeepAlive(list) // the collector does not see the guarded copy
}

func TestBatchesReadOnlyTheirKeysAtEveryLength(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(3)
		for length := range 260 {
			for _, guard := range []func(testing.TB, []byte) []byte{testkit.Guarded[byte], testkit.GuardedStart[byte]} {
				list := slices.Repeat([][]byte{guard(t, testkit.Bytes(r, length))}, 8+length%9)
				batches := everyKind(t, list, guard)
				if length > 0 {
					batches = append(batches, keys.Batch{Kind: keys.Fixed, N: len(list), Data: batches[0].Data, Width: length})
				}
				requireHashes(t, list, batches, 0)
				requireHashes(t, list, batches, r.Uint64())
			}
		}
	})
}

func TestEveryClassOfLengthsInOneBatch(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(4)
		for n := 1; n < 140; n++ {
			list := make([][]byte, n)
			for i := range list {
				list[i] = testkit.Bytes(r, r.IntN([]int{140, 20, 600}[r.IntN(1+n%3)]))
			}
			requireHashes(t, list, everyKind(t, list, testkit.Guarded[byte]), r.Uint64()*uint64(n%2))
		}
	})
}

func TestOneOddKeyAmongThoseOf16Bytes(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		r := testkit.Random(5)
		for odd := range 70 {
			list := slices.Collect(slices.Chunk(testkit.Bytes(r, 70*16), 16))
			list[odd] = testkit.Guarded(t, testkit.Bytes(r, []int{0, 15, 17}[odd%3]))
			requireHashes(t, list, everyKind(t, list, testkit.Guarded[byte]), uint64(odd%2))
		}
	})
}

// The engine checks offsets, but a C caller can change them afterwards.
func TestOffsetsOutsideTheDataPanic(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		h, list := New(0), slices.Repeat([][]byte{make([]byte, 40)}, 12)
		for _, bad := range [][2]uint64{{440, 481}, {480, 520}, {460, 450}, {1 << 31, 1<<31 + 40}, {math.MaxUint64 - 19, 20}} {
			for _, batch := range everyKind(t, list, testkit.Guarded[byte])[2:] {
				copy(batch.Words[11:], bad[:])
				copy(batch.Offsets32[11:], []uint32{uint32(bad[0]), uint32(bad[1])})
				require.Panics(t, func() { h.SumMany(make([]uint64, len(list)), &batch, 0) }, "offsets %v", bad)
			}
		}
	})
}
