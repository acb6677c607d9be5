package blocked

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Direct describes a filter to the direct kernels. Each of them does a whole
// single call in one piece of assembly: it hashes the key, probes its block and
// counts it. C can call them too, without entering the Go runtime.
//
// It holds addresses and no pointers, so C can keep a copy. Whoever uses it must
// keep the filter alive. The zero value takes nothing.
type Direct struct {
	// The kernels look up, and write, the keys that are shorter than these: none, if 0.
	readsKeys, writesKeys     uint8
	readsHashes, writesHashes bool
	finding                   variant
	marking                   variant // 0 if the filter has many writers, and writes are atomic
	stripeOffsets             uint16  // the bits that a stripe's distance from count can have

	table, base, bytes uintptr // the constants, and the array and its size
	count              uintptr // the first stripe of the filter's len
	stages             uintptr // the filter's count of stages: the kernels serve it while that is 1

	short, low, high, seed uint64  // for XXH3: see xxh.Hasher.Secrets
	locks                  uintptr // the keys' if writes are atomic, and otherwise the turn, or 0
}

// MaxDirectKey is the length of the longest key that the kernels hash.
const MaxDirectKey = 240

// What a kernel can return. It declines a call that it cannot finish, and the
// caller then makes that call the ordinary way.
const (
	absent   = 0 //nolint:unused // the assembly reads it
	present  = 1 //nolint:unused // the assembly reads it
	Declined = 2
)

// Stripe is a part of a filter's len. The kernels add to it while Count is below Grant.
type Stripe struct{ Count, Grant int64 }

// Control is the words by which the kernels count keys and take turns.
type Control struct {
	Stages *uint64
	Stripe *Stripe       // the first; nil if the kernels may not write
	Turn   *keylock.Lock // nil unless writers take turns
	// These are for writers that work at the same time, and otherwise zero.
	StripeOffsets uint16
	Locks         *keylock.Table
}

// Direct describes the array, with its hasher, or nil for an external hash. The
// result takes nothing if there are no kernels for this CPU or these sizes.
func (a *Array) Direct(hasher *xxh.Hasher, w Control) (d Direct) {
	if !a.hasKernels() {
		return d
	}
	d = Direct{
		readsHashes: hasher == nil, stripeOffsets: w.StripeOffsets,
		table: uintptr(unsafe.Pointer(a.single)),
		base:  uintptr(unsafe.Pointer(a.words)), bytes: 8 * uintptr(a.count),
		count: uintptr(unsafe.Pointer(w.Stripe)), stages: uintptr(unsafe.Pointer(w.Stages)),
		locks: uintptr(unsafe.Pointer(w.Locks)),
	}
	if d.finding, d.marking = a.single.variants(); w.Locks != nil {
		d.marking = 0
	} else {
		d.locks = uintptr(unsafe.Pointer(w.Turn))
	}
	if hasher != nil {
		d.readsKeys = MaxDirectKey + 1
		d.seed, d.short, d.low, d.high = hasher.Secrets()
	}
	if w.Stripe != nil {
		d.writesKeys, d.writesHashes = d.readsKeys, d.readsHashes
	}
	return d
}

// These report whether the kernels look up, or write, this kind of input.

func (d *Direct) ReadsBytes(key []byte) bool  { return len(key) < int(d.readsKeys) }
func (d *Direct) WritesBytes(key []byte) bool { return len(key) < int(d.writesKeys) }
func (d *Direct) ReadsIntegers() bool         { return d.readsKeys > 0 }
func (d *Direct) WritesIntegers() bool        { return d.writesKeys > 0 }
func (d *Direct) ReadsHashes() bool           { return d.readsHashes }
func (d *Direct) WritesHashes() bool          { return d.writesHashes }

// These call the kernels, once the methods above allow it. They are small enough to inline.
// Each returns 0 for a key that was absent, 1 for one that was present, or Declined.

func (d *Direct) AddBytes(key []byte) uint8 { return addBytes(d, unsafe.SliceData(key), len(key)) }

func (d *Direct) ContainsBytes(key []byte) uint8 {
	return containsBytes(d, unsafe.SliceData(key), len(key))
}

func (d *Direct) TestAndAddBytes(key []byte) uint8 {
	return testAndAddBytes(d, unsafe.SliceData(key), len(key))
}

func (d *Direct) AddInteger(key uint64) uint8        { return addInteger(d, key) }
func (d *Direct) ContainsInteger(key uint64) uint8   { return containsInteger(d, key) }
func (d *Direct) TestAndAddInteger(key uint64) uint8 { return testAndAddInteger(d, key) }

func (d *Direct) AddHash(lowest *uint64) uint8        { return addHash(d, lowest) }
func (d *Direct) ContainsHash(lowest *uint64) uint8   { return containsHash(d, lowest) }
func (d *Direct) TestAndAddHash(lowest *uint64) uint8 { return testAndAddHash(d, lowest) }

// Entries holds the addresses of the kernels for C, which follow the System V
// convention:
//
//	int kernel(const void *direct, uintptr_t key, size_t len, bool *was_present);
//
// The key is the address of its bytes, an integer, or the address of a hash. A
// kernel checks whether the filter takes it. It returns Declined, or what the C
// function of the same name returns on success.
type Entries struct {
	// Kernels has add, contains and test-and-add for bytes, then for integers, and
	// then for hashes. Each is shorter than MaxKernelSize.
	Kernels [9]uintptr
	// Abandon is where a kernel that has faulted can resume, to decline its call.
	Abandon uintptr
}

// MaxKernelSize bounds the bytes of code in a kernel.
const MaxKernelSize = 8192

// EntriesForC returns the addresses, which are all 0 in a build without kernels.
func EntriesForC() (entries Entries) {
	entriesForC(&entries)
	return entries
}
