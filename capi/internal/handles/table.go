// Package handles gives C its handles to filters. handles.h describes them, and
// the guard against a free that races other calls.
package handles

// #cgo CFLAGS: -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -I${SRCDIR}/../../../include
// #include <stdlib.h>
// #include "handles.h"
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ohbf/ohbf/capi/internal/direct"
	_ "github.com/ohbf/ohbf/capi/internal/hosting" // its C serves ours
	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/store"
)

// Handle is a generation above the index of a slot.
type Handle uintptr

// The number of slots in a page, and in all.
const (
	PageSlots = C.OHBF_PAGE_SLOTS
	maxSlots  = PageSlots * C.OHBF_SLOT_PAGES
)

// The errors for a handle that names no filter.
var (
	ErrNull  = errors.New("ohbf: the filter is NULL")
	ErrStale = errors.New("ohbf: the filter has been freed, or never existed")
)

type slot = C.struct_ohbfc_slot

// Each of these compiles only if handles.h agrees with Go.
var (
	_ [C.OHBF_KEY_LOCKS]keylock.Lock = keylock.Table{}
	_ [C.OHBF_KERNELS]uintptr        = blocked.Entries{}.Kernels
	_ [C.OHBF_MAX_KERNEL_SIZE]bool   = [blocked.MaxKernelSize]bool{}
	_ [C.OHBF_DECLINED]bool          = [blocked.Declined]bool{}
	_ [unsafe.Sizeof(slot{}.direct) - unsafe.Sizeof(blocked.Direct{})]bool
	_ [C.sizeof_struct_ohbfc_call]bool = [unsafe.Sizeof(direct.Call{})]bool{}
)

func (h Handle) page() uintptr { return uintptr(h % maxSlots / PageSlots) }

// sharedWord views a slot's field that holds a handle.
func sharedWord(field *C.uintptr_t) *atomic.Uintptr { return (*atomic.Uintptr)(unsafe.Pointer(field)) }

// Table is this runtime's view of the slots.
type Table struct {
	// Host is for the options of every filter that goes into the table.
	Host filter.Host

	pages *[C.OHBF_SLOT_PAGES]atomic.Pointer[[PageSlots]slot]
	// filters mirrors the pages. Calls read it without a lock. A filter that was
	// made before a fork is nil here until its first use.
	filters [C.OHBF_SLOT_PAGES]atomic.Pointer[[PageSlots]atomic.Pointer[filter.Filter]]

	lock      sync.Mutex // held to make, attach and release, never during a call
	pageCount uintptr
	unused    []uint32 // indexes of slots
}

// Shared returns the process's table. It is made on first use, since a runtime that
// starts after a fork learns where the slots are only once it has loaded.
var Shared = sync.OnceValue(func() *Table {
	shared := C.ohbfc_shared_table()
	if entries := blocked.EntriesForC(); shared.abandon == 0 && entries.Abandon != 0 {
		*(*blocked.Entries)(unsafe.Pointer(&shared.kernels)) = entries
	}
	if trampoline, resume := direct.Entries(); shared.trampoline == 0 {
		shared.resume = C.uintptr_t(resume)
		sharedWord(&shared.trampoline).Store(trampoline)
	}
	t := &Table{
		Host:  filter.Host{Heap: cHeap{}, Locks: (*keylock.Table)(unsafe.Pointer(&shared.key_locks))},
		pages: (*[C.OHBF_SLOT_PAGES]atomic.Pointer[[PageSlots]slot])(unsafe.Pointer(&shared.pages)),
	}
	for t.pageCount < C.OHBF_SLOT_PAGES && t.pages[t.pageCount].Load() != nil {
		t.adoptPage()
	}
	return t
})

// adoptPage takes note of the next page, which is new or left by a fork.
func (t *Table) adoptPage() {
	t.filters[t.pageCount].Store(new([PageSlots]atomic.Pointer[filter.Filter]))
	page := t.pages[t.pageCount].Load()
	for i := range page {
		if t.pageCount == 0 && i == 0 {
			continue // NULL names this slot, and matches it while it is dead, so it must describe nothing
		}
		if page[i].filter == 0 {
			t.unused = append(t.unused, uint32(t.pageCount*PageSlots)+uint32(i))
		} else {
			filterIn(&page[i]).CountInherited()
		}
	}
	t.pageCount++
}

func (t *Table) addPage() {
	if t.pageCount == C.OHBF_SLOT_PAGES {
		return
	}
	if page, err := t.Host.Heap.Alloc(PageSlots * C.sizeof_struct_ohbfc_slot); err == nil {
		t.pages[t.pageCount].Store((*[PageSlots]slot)(unsafe.Pointer(&page[0])))
		t.adoptPage()
	}
}

func (t *Table) slot(h Handle) *slot { return &t.pages[h.page()].Load()[h%PageSlots] }

func (t *Table) filter(h Handle) *atomic.Pointer[filter.Filter] {
	return &t.filters[h.page()].Load()[h%PageSlots]
}

// roughTimeFrom is the shortest ttl beside which a few milliseconds do not matter.
const roughTimeFrom = 10 * time.Second

// describe writes in a slot what direct calls need.
func describe(s *slot, f *filter.Filter) {
	kernels, turn := f.Direct()
	*(*blocked.Direct)(unsafe.Pointer(&s.direct)), s.has_kernels = kernels, kernels != blocked.Direct{}
	trampoline, _ := direct.Entries()
	s.compiled = trampoline != 0
	s.turn, s.time = C.uintptr_t(uintptr(unsafe.Pointer(turn))), 0
	if f.NeedsSystemTime() && f.Traits().TTL >= roughTimeFrom {
		s.time = C.OHBF_ROUGH_TIME
	} else if f.NeedsSystemTime() {
		s.time = C.OHBF_EXACT_TIME
	}
}

// set puts a filter in a slot, where the child of a fork finds it, and keeps it from the garbage collector.
func (t *Table) set(h Handle, f *filter.Filter) {
	sharedWord(&t.slot(h).filter).Store(uintptr(unsafe.Pointer(f)))
	t.filter(h).Store(f)
}

func filterIn(s *slot) *filter.Filter { return (*filter.Filter)(unsafe.Add(nil, uintptr(s.filter))) }

// Insert returns a new handle to f. If it cannot, it closes f.
func (t *Table) Insert(f *filter.Filter) (Handle, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(t.unused) == 0 {
		t.addPage()
	}
	if len(t.unused) == 0 {
		f.Close()
		return 0, fmt.Errorf("%w: no room for another filter; the limit is %d at a time", errs.ErrOutOfMemory, maxSlots-1)
	}
	index := Handle(t.unused[len(t.unused)-1])
	t.unused = t.unused[:len(t.unused)-1]

	s := t.slot(index)
	s.generation = s.generation%(^C.uintptr_t(0)/maxSlots) + 1
	describe(s, f)
	h := Handle(s.generation)*maxSlots + index
	t.set(h, f)
	// The slot is whole before it goes live, for a fork at any moment. It is live
	// before it is unreleased, since one that is only the latter has been freed.
	sharedWord(&s.live).Store(uintptr(h))
	sharedWord(&s.unreleased).Store(uintptr(h))
	return h, nil
}

// Find returns the filter of a handle that the calling thread holds.
func (t *Table) Find(h Handle) (*filter.Filter, error) {
	if h == 0 {
		return nil, ErrNull
	}
	if h == C.OHBF_STALE_HANDLE {
		return nil, ErrStale
	}
	if f := t.filter(h).Load(); f != nil {
		return f, nil
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.attached(h)
}

// FindLive sets out[i] to the filter of list[i], which may be any number, in a call that
// holds every filter.
func (t *Table) FindLive(list []Handle, out []*filter.Filter) (err error) {
	for i, h := range list {
		if h == 0 {
			return ErrNull
		}
		if page := t.pages[h.page()].Load(); page == nil || sharedWord(&page[h%PageSlots].live).Load() != uintptr(h) {
			return ErrStale
		}
		if out[i] = t.filter(h).Load(); out[i] == nil { // it was made before a fork
			if out[i], err = t.Find(h); err != nil {
				return err
			}
		}
	}
	return nil
}

// attached returns a slot's filter, and first attaches to it if it was made before a
// fork. The caller holds the lock.
func (t *Table) attached(h Handle) (*filter.Filter, error) {
	if t.filter(h).Load() == nil {
		f, err := store.Inherit(filterIn(t.slot(h)), &t.Host)
		if err != nil {
			return nil, err
		}
		t.set(h, f)
	}
	return t.filter(h).Load(), nil
}

// Release frees the memory and the slot of a handle that has been freed, once no
// call holds it. The guard calls it once for each filter.
func (t *Table) Release(h Handle) error {
	if h == C.OHBF_STALE_HANDLE {
		return ErrStale
	}
	f, err := t.vacate(h)
	f.Close()
	return err
}

// vacate returns the filter that the slot had.
func (t *Table) vacate(h Handle) (*filter.Filter, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	f, err := t.attached(h)
	t.set(h, nil)
	t.unused = append(t.unused, uint32(h%maxSlots))
	return f, err
}

// Len returns the number of filters that have not been released.
func (t *Table) Len() int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return max(0, int(t.pageCount*PageSlots)-1) - len(t.unused)
}
