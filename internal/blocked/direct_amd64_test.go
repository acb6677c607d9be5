//go:build !purego

package blocked

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/internal/xxh"
)

// twins is an array under the direct kernels, and one under the portable code.
type twins struct {
	Direct
	array, portable Array
	stripes         []Stripe
	stages          *uint64
	turn            *keylock.Lock
	locks           *keylock.Table
	counted         uint64
}

func (a *Array) all() bitarray.Words { return unsafe.Slice(a.words, a.count) }

func newTwins(t *testing.T, sizes []uint64, hasher *xxh.Hasher, concurrent bool) *twins {
	const words = 8 * 20
	portable := testkit.WithKernel(kernel.Portable, func() *Tables { return NewTables(sizes) })
	w := &twins{
		array: NewTables(sizes).Over(testkit.Guarded(t, make([]uint64, words))), portable: portable.Over(make([]uint64, words)),
		stripes: testkit.Guarded(t, make([]Stripe, 13)), stages: &testkit.Guarded(t, []uint64{1})[0],
	}
	for i := range w.stripes {
		w.stripes[i].Grant = math.MaxInt64
	}
	writes := Control{Stripe: &w.stripes[0], Stages: w.stages}
	if concurrent {
		w.locks = &testkit.Guarded(t, make([]keylock.Table, 1))[0]
		writes.StripeOffsets, writes.Locks = 3*64, w.locks
	} else if len(sizes)%2 == 0 { // and the other half have a lone writer
		w.turn = &testkit.Guarded(t, make([]keylock.Lock, 1))[0]
		writes.Turn = w.turn
	}
	w.Direct = w.array.Direct(hasher, writes)
	return w
}

// check makes the three calls on one key, with the add or the test-and-add first.
func (w *twins) check(t *testing.T, hash uint64, add, lookUp, testAndAdd func() uint8) {
	contains := func() bool { return lookUp() == present }
	before := w.portable.Contains(hash)
	agrees := contains() == before
	if hash>>32&1 == 0 {
		add()
		w.counted++
	} else if before {
		agrees = agrees && testAndAdd() == present
	} else if w.counted++; w.locks == nil {
		agrees = agrees && testAndAdd() == absent
	} else { // a new key needs its lock, which is for the ordinary call to take
		agrees = agrees && testAndAdd() == Declined && !contains()
		add()
	}
	w.portable.Add(hash)
	var count uint64
	for _, stripe := range w.stripes {
		count += uint64(stripe.Count)
	}
	if !agrees || !slices.Equal(w.array.all(), w.portable.all()) || !contains() || testAndAdd() != present || count != w.counted {
		t.Fatalf("the kernels differ from the portable code on hash %#x, with %d partitions", hash, len(w.array.parts))
	}
}

// eachDirect runs test for each kernel that has direct calls, every k, and both kinds of writer.
func eachDirect(t *testing.T, test func(t *testing.T, sizes []uint64, concurrent bool)) {
	testkit.EachKernel(t, func(t *testing.T) {
		if kernel.Active == kernel.Portable {
			assert.Zero(t, newTwins(t, shape.BlockSizes[5], nil, false).Direct)
			return
		}
		for _, sizes := range shape.BlockSizes {
			test(t, sizes, false)
			test(t, sizes, true)
		}
	})
}

func TestDirectKernelsHashEveryLength(t *testing.T) {
	r := testkit.Random(1)
	atEnd, atStart := testkit.Guarded(t, make([]byte, MaxDirectKey)), testkit.GuardedStart(t, make([]byte, MaxDirectKey))
	eachDirect(t, func(t *testing.T, sizes []uint64, concurrent bool) {
		for _, seed := range []uint64{0, math.MaxUint64, r.Uint64()}[testkit.OrShort(0, 2):] {
			w := newTwins(t, sizes, new(xxh.New(seed)), concurrent)
			require.False(t, w.WritesHashes() || w.WritesBytes(make([]byte, MaxDirectKey+1)))
			for length := range MaxDirectKey + 1 {
				for _, key := range [][]byte{atEnd[MaxDirectKey-length:], atStart[:length]} {
					copy(key, testkit.Bytes(r, length))
					require.True(t, w.WritesBytes(key))
					w.check(t, xxh3.HashSeed(key, seed), func() uint8 { return w.AddBytes(key) },
						func() uint8 { return w.ContainsBytes(key) }, func() uint8 { return w.TestAndAddBytes(key) })
				}
			}
			clear(w.array.all())
			clear(w.portable.all())
			for _, key := range append(testkit.Words(r, 200), 0, math.MaxUint64) {
				w.check(t, xxh3.HashSeed(binary.LittleEndian.AppendUint64(nil, key), seed), func() uint8 { return w.AddInteger(key) },
					func() uint8 { return w.ContainsInteger(key) }, func() uint8 { return w.TestAndAddInteger(key) })
			}
		}
	})
}

func TestDirectKernelsTakeExternalHashes(t *testing.T) {
	r := testkit.Random(2)
	lane := &testkit.Guarded(t, make([]uint64, 1))[0]
	eachDirect(t, func(t *testing.T, sizes []uint64, concurrent bool) {
		w := newTwins(t, sizes, nil, concurrent)
		require.True(t, w.WritesHashes() && !w.WritesIntegers() && !w.WritesBytes(nil))
		for range 10 {
			for _, *lane = range append(hardHashes(r, sizes), 0, math.MaxUint64) {
				w.check(t, *lane, func() uint8 { return w.AddHash(lane) },
					func() uint8 { return w.ContainsHash(lane) }, func() uint8 { return w.TestAndAddHash(lane) })
			}
		}
	})
}

func TestDirectKernelsDeclineWhatIsNotTheirs(t *testing.T) {
	eachDirect(t, func(t *testing.T, sizes []uint64, concurrent bool) {
		w := newTwins(t, sizes, new(xxh.New(0)), concurrent)
		declinesWrites := func(why string) {
			assert.EqualValues(t, Declined, w.AddInteger(1), why)
			assert.EqualValues(t, Declined, w.TestAndAddBytes([]byte("key")), why)
			assert.Zero(t, w.array.all().Count(0, 64*uint64(len(w.array.all()))), why)
		}
		if w.turn != nil {
			w.turn.Acquire(keylock.AmongThreads)
			declinesWrites("another has the turn")
			assert.EqualValues(t, absent, w.ContainsInteger(1), "a reader never waits")
			w.turn.Release()
		}
		for i := range w.stripes {
			w.stripes[i].Grant = 0
		}
		declinesWrites("the grant is spent")
		if w.turn != nil {
			assert.Equal(t, new(keylock.Lock), w.turn, "a call that declines ends its turn")
		}
		for _, *w.stages = range []uint64{0, 2} {
			assert.EqualValues(t, Declined, w.ContainsInteger(1))
		}
	})
}

// C knows a fault in a kernel by its distance from the kernel's start.
func TestKernelsForCAreShortEnough(t *testing.T) {
	for _, entry := range EntriesForC().Kernels {
		require.Equal(t, entry, runtime.FuncForPC(entry).Entry())
		assert.NotEqual(t, entry, runtime.FuncForPC(entry+MaxKernelSize).Entry(), runtime.FuncForPC(entry).Name())
	}
}
