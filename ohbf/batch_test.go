package ohbf_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// batchLengths surround each vector width and each size of run.
var batchLengths = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 513}

// singles are the three single calls, on key i of a batch.
type singles struct {
	add                  func(f *ohbf.Filter, i int)
	contains, testAndAdd func(f *ohbf.Filter, i int) bool
}

// checkBatch runs each batch call on f, and the same as a loop on a copy.
func checkBatch(t *testing.T, f *ohbf.Filter, keys ohbf.Keys, loop singles) {
	n := keys.Len()
	for i := 0; i < n; i += 3 {
		loop.add(f, i)
	}
	twin, added, addedTwin := must(f.Clone()), must(f.Clone()), must(f.Clone())
	got, want := testkit.Guarded(t, make([]bool, n)), make([]bool, n)

	f.ContainsMany(keys, got)
	for i := range n {
		want[i] = loop.contains(twin, i)
	}
	require.Equal(t, want, got, "contains")

	f.TestAndAddMany(keys, got)
	for i := range n {
		want[i] = loop.testAndAdd(twin, i)
	}
	require.Equal(t, want, got, "test-and-add")
	require.True(t, f.Equal(twin))
	require.Equal(t, twin.Len(), f.Len())

	before := added.Len()
	added.AddMany(keys)
	for i := range n {
		loop.add(addedTwin, i)
	}
	require.True(t, added.Equal(addedTwin))
	// Adds count their repeats, so they measure a full filter at other times than test-and-adds do.
	require.True(t, added.Equal(twin) || added.Stages()+twin.Stages() > 2)
	require.Equal(t, before+uint64(n), added.Len())
	require.Equal(t, n, countPresent(added, keys))
	f.Clear()
}

func byteSingles(list [][]byte) singles {
	return singles{
		func(f *ohbf.Filter, i int) { f.Add(list[i]) },
		func(f *ohbf.Filter, i int) bool { return f.Contains(list[i]) },
		func(f *ohbf.Filter, i int) bool { return f.TestAndAddString(string(list[i])) },
	}
}

// withRepeats returns n keys, of which about one in five repeats an earlier one.
func withRepeats[T any](r *rand.Rand, n int, fresh func() T) []T {
	list := make([]T, n)
	for i := range list {
		if list[i] = fresh(); r.IntN(5) == 0 {
			list[i] = list[r.IntN(i+1)]
		}
	}
	return list
}

func offsetsOf[T int | int32 | uint64](t *testing.T, list [][]byte) []T {
	offsets := []T{0}
	for _, key := range list {
		offsets = append(offsets, offsets[len(offsets)-1]+T(len(key)))
	}
	return testkit.Guarded(t, offsets)
}

func TestBatchesOfBytesEqualLoops(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		r := testkit.Random(1)
		for i, n := range testkit.OrShort(batchLengths, []int{0, 1, 3, 7, 9, 17, 33, 129, 257}) {
			f := c.new(t, 300, []float64{0.05, 1e-5}[i%2], ohbf.WithSeed(uint64(i%3)), modes[i/2%2])
			list := withRepeats(r, n, func() []byte { return testkit.Bytes(r, r.IntN(20)*(1+r.IntN(8)/7*14)) })
			data := testkit.Guarded(t, bytes.Join(list, nil))
			var strings []string
			for _, key := range list {
				strings = append(strings, string(key))
			}
			for _, keys := range []ohbf.Keys{
				ohbf.ByteKeys(list), ohbf.StringKeys(testkit.Guarded(t, strings)),
				must(ohbf.PackedKeys(data, offsetsOf[int32](t, list))),
				must(ohbf.PackedKeys(data, offsetsOf[uint64](t, list))),
				must(ohbf.PackedKeys(data, offsetsOf[int](t, list))),
			} {
				require.Equal(t, n, keys.Len())
				checkBatch(t, f, keys, byteSingles(list))
			}
			require.Len(t, strings, n) // the guarded copy does not keep them alive
			for _, width := range []int{1, 4, 8, 9, 16, 21} {
				list := withRepeats(r, n, func() []byte { return testkit.Bytes(r, width) })
				checkBatch(t, f, must(ohbf.FixedKeys(testkit.Guarded(t, bytes.Join(list, nil)), width)), byteSingles(list))
			}
		}
	})
}

func TestBatchesOfIntegersEqualLoops(t *testing.T) {
	each(t, keyed, func(t *testing.T, c config) {
		r := testkit.Random(2)
		for _, capacity := range []uint64{300, testkit.OrShort[uint64](15_000_000, 3_600_000)} { // in and out of cache
			for _, mode := range modes {
				f := c.new(t, capacity, 0.01, ohbf.WithSeed(7), mode)
				for _, n := range batchLengths {
					if capacity > 300 && (!slices.Contains(testkit.OrShort([]int{0, 7, 513}, []int{513}), n) || mode != nil) {
						continue
					}
					list := testkit.Guarded(t, withRepeats(r, n, r.Uint64))
					checkBatch(t, f, ohbf.Uint64Keys(list), singles{
						func(f *ohbf.Filter, i int) { f.Add(binary.LittleEndian.AppendUint64(nil, list[i])) },
						func(f *ohbf.Filter, i int) bool { return f.ContainsUint64(list[i]) },
						func(f *ohbf.Filter, i int) bool { return f.TestAndAddUint64(list[i]) },
					})
				}
			}
		}
	})
}

func TestBatchesOfHashesEqualLoops(t *testing.T) {
	each(t, external, func(t *testing.T, c config) {
		r := testkit.Random(3)
		for i, n := range batchLengths {
			for _, lanes := range []int{1, 2, 5, 8, 9, 64} {
				list := withRepeats(r, n, func() []uint64 { return testkit.Words(r, lanes) })
				flat := testkit.Guarded(t, slices.Concat(list...))
				keys := must(ohbf.WideHashKeys(flat, lanes))
				if lanes == 1 {
					keys = ohbf.HashKeys(flat)
				}
				checkBatch(t, c.new(t, 300, 0.05, modes[i%2]), keys, singles{
					func(f *ohbf.Filter, i int) { f.AddHash(list[i]...) },
					func(f *ohbf.Filter, i int) bool { return f.ContainsHash(list[i]...) },
					func(f *ohbf.Filter, i int) bool { return f.TestAndAddHash(list[i]...) },
				})
			}
		}
	})
}

func TestBadBatchesAreErrors(t *testing.T) {
	data := make([]byte, 10, 100)
	errorOf := func(_ ohbf.Keys, err error) error { return err }
	for message, err := range map[string]error{
		"width is 0":            errorOf(ohbf.FixedKeys(data, 0)),
		"keys of width 3":       errorOf(ohbf.FixedKeys(data, 3)),
		"offset 2 is 3":         errorOf(ohbf.PackedKeys(data, []int32{0, 5, 3})),
		"offset 0 is -1":        errorOf(ohbf.PackedKeys(data, []int64{-1, 5})),
		"the last is 11":        errorOf(ohbf.PackedKeys(data, []uint32{0, 11})),
		"lanes, not 65":         errorOf(ohbf.WideHashKeys(nil, 65)),
		"number of 2-lane hash": errorOf(ohbf.WideHashKeys(make([]uint64, 3), 2)),
	} {
		assert.ErrorIs(t, err, ohbf.ErrInvalidArgument)
		assert.ErrorContains(t, err, message)
	}
	assert.Zero(t, must(ohbf.PackedKeys(nil, []int32(nil))).Len())
}

func TestNoAllocation(t *testing.T) {
	each(t, append(slices.Clone(keyed), external...), func(t *testing.T, c config) {
		for _, mode := range modes {
			f := c.new(t, 1000, 0.01, mode)
			use := func() {
				var key [300]byte
				var words [40]uint64
				var out [40]bool
				all := func(keys ohbf.Keys) {
					f.AddMany(keys)
					f.ContainsMany(keys, out[:])
					f.TestAndAddMany(keys, out[:])
				}
				if c.hash == ohbf.External {
					f.AddHash(1, 2, 3)
					_, _ = f.ContainsHash(words[:]...), f.TestAndAddHash(4)
					all(ohbf.HashKeys(words[:]))
					return
				}
				for _, n := range []int{0, 16, 300} {
					f.Add(key[:n])
					_, _ = f.Contains(key[:n]), f.TestAndAdd(key[:n])
				}
				f.AddString("key")
				f.AddUint64(5)
				_, _ = f.ContainsUint64(5), f.TestAndAddUint64(6)
				fixed, _ := ohbf.FixedKeys(key[:], 10)
				packed, _ := ohbf.PackedKeys(key[:], []int32{0, 5, 300})
				all(fixed)
				all(packed)
				all(ohbf.Uint64Keys(words[:]))
				all(ohbf.ByteKeys([][]byte{key[:], nil}))
			}
			allocations := testing.AllocsPerRun(20, use)
			if !raceDetector || c.hash != ohbf.BLAKE2b { // the detector makes sync.Pool drop items
				assert.Zero(t, allocations)
			}
		}
	})
}

func FuzzPackedKeys(f *testing.F) {
	f.Add([]byte("alicebob"), []byte{0, 5, 8})
	f.Add([]byte("x"), []byte{1, 0, 255})
	f.Fuzz(func(t *testing.T, data, raw []byte) {
		var offsets []int32
		for _, b := range raw {
			offsets = append(offsets, int32(int8(b)))
		}
		keys, err := ohbf.PackedKeys(data, offsets)
		if err != nil {
			require.ErrorIs(t, err, ohbf.ErrInvalidArgument)
			return
		}
		var list [][]byte
		for i := range keys.Len() {
			list = append(list, data[offsets[i]:offsets[i+1]:len(data)])
		}
		for _, c := range keyed {
			checkBatch(t, c.new(t, 50, 0.1), keys, byteSingles(list))
		}
	})
}
