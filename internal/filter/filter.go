// Package filter is the filter itself: it hashes a key once, asks its stages, and adds a stage
// when they are full. It knows nothing of how a stage lays out its memory. Packages ohbf and capi
// only adapt it to their callers, and ohbf documents each operation.
//
// # Threads
//
// This contract holds in every language, and on weakly ordered CPUs. Any number of threads may
// read and write, unless the filter was told that it has one writer. A reader never waits. It
// finds every key whose add happened before its own call, and may or may not find one that is
// being added.
//
// That holds because readers load each word whole, and because the word that an add replaces and
// the word that it stores both have every earlier key. Package probe's timeline.go has the
// argument for an expiring filter, whose words also lose keys.
//
// Close may overlap any call. It marks the filter closed, and then leaves zeros where the arrays
// were. So each call looks at that mark after it has read them, and before it gives its answer.
package filter

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
	"github.com/ohbf/ohbf/internal/xxh"
)

// Version is the version of the library. Package ohbf exports it.
const Version = "0.2.0"

// Filter is a Bloom filter. A nil one counts as closed.
//
// The garbage collector may release the memory of a Filter that is no longer reachable, so a
// method that touches that memory must use the Filter afterwards, as MustBeOpen does.
type Filter struct {
	ownCount uint64         // first, where a 32-bit CPU aligns it for atomic use
	direct   blocked.Direct // a short cut for single calls, where the first stage allows one

	// inUse counts the stages. It points to ownCount, or into a shared file. It is 0 once the
	// filter is closed.
	inUse  *uint64
	closed atomic.Bool

	digestSize  uint8
	countInFile bool
	threads     uint16
	hasher      hashing.Hasher
	short       *hashing.Short
	pace        probe.Pace
	traits      shape.Traits

	first   stage.Stage // whose Control is also the filter's
	tally   stage.Tally
	writers stage.Writers

	// attached lists the stages that this process has, once there has been more than one. They
	// may be more than are in use, after a clear, or fewer, after another process has grown the file.
	attached  atomic.Pointer[stageList]
	onlyFirst [1]*stage.Stage
	store     Store
	host      *Host

	rare atomic.Pointer[rare]
}

// rare is what most filters never need. It is apart so that a small filter takes under 1 KiB.
type rare struct {
	attaching sync.Mutex // held to attach a stage
	metadata  atomic.Pointer[string]
	failure   atomic.Pointer[failure] // the latest failure to grow
	unreached atomic.Pointer[error]   // the first failure to reach a stage
	badText   atomic.Pointer[error]   // the first text that was no key of the key format
}

// more returns that part, and first makes it if need be.
func (f *Filter) more() *rare {
	if f.rare.Load() == nil {
		f.rare.CompareAndSwap(nil, new(rare))
	}
	return f.rare.Load()
}

// peek is more for a caller that only reads.
func (f *Filter) peek() *rare { return cmp.Or(f.rare.Load(), &nothingRare) }

var nothingRare rare

// clock returns a manual clock, which follows the word swept in every format.
func (f *Filter) clock() *uint64 { return (*uint64)(unsafe.Add(unsafe.Pointer(f.first.Swept), 8)) }

// Host is what a program in another language lends the library: memory that outlives the Go
// runtime, as it must in the child of a fork. A host frees its filters itself, and never during
// a call, so the garbage collector does not watch them.
type Host struct {
	Heap  memory.Heap
	Locks *keylock.Table
}

// goLocks are the key locks of a Go program's private filters.
var goLocks keylock.Table

// Allocate returns the place of an empty stage, in memory of its own. The host may be nil.
func (h *Host) Allocate(s shape.Shape, kind shape.Kind, stripes int) (stage.Place, error) {
	if h != nil {
		return stage.Allocate(s, kind, stripes, &h.Heap)
	}
	memory.MakeRoom(kind.Bytes(s))
	return stage.Allocate(s, kind, stripes, nil)
}

// Store is the shared file that holds a filter's stages.
type Store interface {
	// Attach finds the stage that follows the earlier ones, which some process has made.
	Attach(earlier []*stage.Stage) (stage.Place, error)
	// Create makes that stage, empty, unless it is there already.
	Create(earlier []*stage.Stage, s shape.Shape) (stage.Place, error)
	// Sync waits until the stages are on the disk.
	Sync(stages []*stage.Stage) error
	// Format returns the version of the file's format.
	Format() int
	Close()
}

// Parts is the memory that a filter is put together from.
type Parts struct {
	Places  []stage.Place
	Stripes int // of the tally, which starts in the first place's control area

	// These are nil unless they lie in a shared file.
	InUse *uint64
	Locks *keylock.Table
	Store Store
}

// New makes an empty filter that holds capacity keys at a false-positive rate.
func New(capacity uint64, rate float64, o *Options) (*Filter, error) {
	d, err := Plan(capacity, rate, o)
	if err != nil {
		return nil, err
	}
	return newEmpty(&d, o)
}

// FromSizes makes an empty filter with the given partition sizes.
func FromSizes(sizes []uint64, o *Options) (*Filter, error) {
	d, err := o.withSizes(sizes)
	if err != nil {
		return nil, err
	}
	return newEmpty(&d, o)
}

func newEmpty(d *shape.Description, o *Options) (*Filter, error) {
	f, err := allocate(d, o)
	if err == nil {
		d.Stages[0].Swept = f.now() // or an expiring filter's first write would sweep it whole
		f.Restore(d)
	}
	return f, err
}

// allocate makes a filter with an empty first stage, in memory of its own.
func allocate(d *shape.Description, o *Options) (*Filter, error) {
	stripes := o.Stripes(d)
	place, err := o.Host.Allocate(d.First(), d.Kind, stripes)
	if err != nil {
		return nil, err
	}
	return Assemble(d, Parts{Places: []stage.Place{place}, Stripes: stripes}, o), nil
}

// Assemble puts a filter together, and takes charge of its parts. Every filter comes from here.
// It changes no control word: see Restore.
func Assemble(d *shape.Description, parts Parts, o *Options) *Filter {
	digestSize, first := d.DigestSize(d.First()), parts.Places[0]
	f := &Filter{
		inUse: parts.InUse, ownCount: uint64(len(parts.Places)), countInFile: d.Shared && parts.InUse != nil,
		digestSize: uint8(digestSize), threads: uint16(o.Threads.Or(1)),
		hasher: d.Hash.New(digestSize, d.Seed), traits: d.Traits,
		tally:   stage.TallyAt(first.Control, parts.Stripes),
		writers: stage.Writers{Access: o.Access.Or(stage.InTurns), Turn: &first.Control.Turn, Locks: &goLocks},
		store:   parts.Store, host: o.Host,
	}
	if f.inUse == nil {
		f.inUse = &f.ownCount
	}
	if d.Shared {
		f.writers.Locks, f.writers.Shared = parts.Locks, true
	} else if o.Host != nil {
		f.writers.Locks = o.Host.Locks
	}
	if d.Metadata != "" {
		f.more().metadata.Store(new(d.Metadata))
	}
	if f.pace = probe.PaceOf(d.TTL); !f.formats() { // whose texts take the runtime
		f.short = f.hasher.Short()
	}
	f.first, f.onlyFirst[0] = f.stageAt(0, first), &f.first
	for _, place := range parts.Places[1:] {
		f.attach(place)
	}
	f.chooseDirect()
	return f
}

func (f *Filter) stageAt(i int, place stage.Place) stage.Stage {
	if f.host == nil {
		place.Region.Watch()
	}
	s := stage.New(place, f.traits.Kind, f.writers.Access)
	if f.traits.FillsByCount(i) {
		s.FullWith, _ = f.traits.Demand(i)
	}
	return s
}

// chooseDirect describes the filter to the direct kernels. They exist for one block of bits a
// key, with XXH3 or an external hash, and serve until the filter grows.
func (f *Filter) chooseDirect() {
	array, isOneBlock := f.first.OneBlock()
	control := f.writers.ForKernels(f.tally)
	if control.Stages = f.inUse; f.traits.Growth == shape.Strict { // which tells new keys from repeats from the start
		control.Stripe = nil
	}
	switch {
	case !isOneBlock || f.formats():
	case f.traits.Hash == hashing.XXH3:
		f.direct = array.Direct(new(xxh.New(f.traits.Seed)), control)
	case f.traits.Hash == hashing.External:
		f.direct = array.Direct(nil, control)
	}
}

// Direct returns what C needs for direct calls: the kernels' descriptor, and the turn, which the
// child of a fork may have to end. Both are valid until the filter is closed.
func (f *Filter) Direct() (direct blocked.Direct, turn *keylock.Lock) {
	if f.traits.Shared { // whose turn some process is still there to end
		return f.direct, nil
	}
	return f.direct, &f.writers.Turn.Lock
}

// Close releases the filter's memory. A second call does nothing.
func (f *Filter) Close() {
	if f == nil || f.closed.Swap(true) {
		return
	}
	if !f.countInFile { // one in a file turns to zero with the first stage
		atomic.StoreUint64(f.inUse, 0)
	}
	if !f.traits.Shared {
		f.tally.Grant(0)
	}
	if rare := f.rare.Load(); rare != nil { // whoever makes it later sees that the filter is closed
		rare.attaching.Lock()
		defer rare.attaching.Unlock()
	}
	// A write that is under way must not miss its key in zeros, and then find it in a later stage
	// that other processes still share. So the newest goes first.
	for _, s := range slices.Backward(f.all()) {
		s.Region.Release()
	}
	if f.store != nil {
		f.store.Close()
	}
}

// Closed reports whether the filter has been closed, or was never made.
func (f *Filter) Closed() bool { return f == nil || f.closed.Load() }

// ErrClosed is what a call on a closed filter panics with.
var ErrClosed = errs.Invalid("the filter is closed, or was never made")

// MustBeOpen panics if the filter is closed.
func (f *Filter) MustBeOpen() {
	if f.Closed() {
		panic(ErrClosed)
	}
}

func (f *Filter) checkWritable() error {
	switch f.MustBeOpen(); {
	case f.writers.Access != stage.ReadOnly:
		return nil
	case f.traits.Shared:
		return errs.New(errs.ErrReadOnly, "this process may not write to the shared file; change its permissions, or copy the filter")
	}
	return errs.New(errs.ErrReadOnly, "a view cannot be changed; copy it")
}

// mustAllow panics unless the filter is open, and can do an operation.
func (f *Filter) mustAllow(op probe.Op) {
	if f.MustBeOpen(); op == probe.Remove && !f.traits.Kind.Counts() {
		panic(f.lacks("remove keys", "make a counting filter"))
	}
	if op != probe.Contains && f.writers.Access == stage.ReadOnly {
		panic(f.checkWritable())
	}
}

// lacks is the error for an operation that a filter's kind does not have.
func (f *Filter) lacks(operation, wayOut string) error {
	return errs.New(errs.ErrWrongKind, "this filter is %v, and cannot %s; %s", f.traits.MadeAs(), operation, wayOut)
}
