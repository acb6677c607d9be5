package main

// #include <stdlib.h>
// #include "process.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/host"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/stripe"
	"github.com/ohbf/ohbf/ohbf"
)

// A handle is a generation above an index. Its slot lies outside the Go heap and
// holds no Go pointer, so it outlives the runtime in a forked child. Its entry
// is this runtime's view of the slot, made on first use; locks and counts of
// calls are only there, so a child starts without its parent's.
const (
	pageSlots = 1 << 10
	maxSlots  = pageSlots * C.OHBF_SLOT_PAGES
	callBits  = 5
)

type slot struct {
	// live is the handle, or 0. It is stored last and cleared first, so that a
	// fork at any moment finds the slot either whole or free.
	live          atomic.Uintptr
	generation    uintptr
	address, size uintptr
	mapped        bool
	concurrent    bool
}

type entry struct {
	handle handle
	filter *ohbf.Filter
	freed  atomic.Bool
	closed atomic.Bool
	_      [128]byte // keeps the fields above off the lines that calls write
	calls  [1 << callBits]stripe.Counter
}

// entries mirrors the pages of slots. Calls read it without a lock.
var entries [C.OHBF_SLOT_PAGES]atomic.Pointer[[pageSlots]atomic.Pointer[entry]]

type handleTable struct {
	sync.Mutex // held to make, attach and free, never during a call
	pages      *[C.OHBF_SLOT_PAGES]*[pageSlots]slot
	pageCount  uintptr
	free       []uintptr
}

// table is made on first use, since a runtime started after a fork is given its
// parent's pages only once it has loaded.
var table = sync.OnceValue(func() *handleTable {
	t := &handleTable{pages: (*[C.OHBF_SLOT_PAGES]*[pageSlots]slot)(C.ohbfc_slot_pages())}
	for t.pageCount < C.OHBF_SLOT_PAGES && t.pages[t.pageCount] != nil {
		t.adoptPage()
	}
	return t
})

func (t *handleTable) adoptPage() {
	entries[t.pageCount].Store(new([pageSlots]atomic.Pointer[entry]))
	for i := range uintptr(pageSlots) {
		if s := &t.pages[t.pageCount][i]; s.live.Load() == 0 {
			t.free = append(t.free, t.pageCount*pageSlots+i)
		} else if s.mapped {
			memory.Inherit()
		}
	}
	t.pageCount++
}

func (t *handleTable) slot(h handle) *slot { return &t.pages[h%maxSlots/pageSlots][h%pageSlots] }

func (t *handleTable) publish(h handle, e *entry) {
	entries[h%maxSlots/pageSlots].Load()[h%pageSlots].Store(e)
}

func (t *handleTable) insert(f *ohbf.Filter) handle {
	t.Lock()
	defer t.Unlock()
	if len(t.free) == 0 && t.pageCount < C.OHBF_SLOT_PAGES {
		if page := C.calloc(pageSlots, C.size_t(unsafe.Sizeof(slot{}))); page != nil {
			t.pages[t.pageCount] = (*[pageSlots]slot)(page)
			t.adoptPage()
		}
	}
	if len(t.free) == 0 {
		_ = f.Close()
		fail(OHBF_ERR_OUT_OF_MEMORY, "out of memory: no room for another filter; the limit is %d at a time", maxSlots)
	}
	index := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]

	s, region := t.slot(handle(index)), host.Memory(f)
	s.generation = s.generation%(^uintptr(0)/maxSlots) + 1
	s.address, s.size = uintptr(unsafe.Pointer(&region.Bytes[0])), uintptr(len(region.Bytes))
	s.mapped, s.concurrent = region.Mapped, f.IsConcurrent()
	h := handle(s.generation*maxSlots + index)
	s.live.Store(uintptr(h))
	t.publish(h, &entry{handle: h, filter: f})
	return h
}

// lookup returns the entry of a handle that this runtime has seen, or nil.
func lookup(h handle) *entry {
	if page := entries[h%maxSlots/pageSlots].Load(); page != nil {
		if e := page[h%pageSlots].Load(); e != nil && e.handle == h {
			return e
		}
	}
	return nil
}

// find returns the entry of a live handle, attaching to a filter that was made
// before a fork if need be. The caller holds the lock.
func (t *handleTable) find(h handle) *entry {
	if e := lookup(h); e != nil {
		return e
	}
	if h == 0 {
		fail(OHBF_ERR_BAD_HANDLE, "the filter is NULL")
	}
	if uintptr(h%maxSlots/pageSlots) >= t.pageCount || t.slot(h).live.Load() != uintptr(h) {
		failStale()
	}
	s := t.slot(h)
	f := must(host.Attach(unsafe.Slice((*byte)(pointer(s.address)), s.size), s.mapped, s.concurrent))
	e := &entry{handle: h, filter: f.(*ohbf.Filter)}
	t.publish(h, e)
	return e
}

func failStale() { fail(OHBF_ERR_BAD_HANDLE, "the filter has been freed, or never existed") }

func (t *handleTable) attach(h handle) *entry {
	t.Lock()
	defer t.Unlock()
	return t.find(h)
}

func (t *handleTable) detach(h handle) *entry {
	t.Lock()
	defer t.Unlock()
	e := t.find(h)
	t.slot(h).live.Store(0)
	t.publish(h, nil)
	t.free = append(t.free, uintptr(h%maxSlots))
	return e
}

// remove ends a handle at once. The memory goes when the last call leaves, so
// this never waits, even for a call further up its own stack.
func (t *handleTable) remove(h handle) {
	e := t.detach(h)
	e.freed.Store(true)
	e.closeIfIdle()
}

func (e *entry) closeIfIdle() {
	for i := range e.calls {
		if e.calls[i].Load() != 0 {
			return
		}
	}
	if e.closed.CompareAndSwap(false, true) {
		_ = e.filter.Close()
	}
}

// with runs use on a handle's filter, which stays open until it returns.
func with[Handle handle | constHandle](h Handle, use func(*ohbf.Filter)) (result status) {
	var e *entry
	var calls *stripe.Counter
	defer func() {
		if calls != nil {
			calls.Add(^uint64(0))
			if e.freed.Load() {
				e.closeIfIdle()
			}
		}
		if cause := recover(); cause != nil {
			result = remember(cause)
		}
	}()
	enter(false)
	if e = lookup(handle(h)); e == nil {
		e = table().attach(handle(h))
	}
	calls = &e.calls[stripe.Pick(callBits)]
	calls.Add(1)
	if e.freed.Load() {
		failStale()
	}
	use(e.filter)
	return OHBF_OK
}

func withBoth[Handle handle | constHandle](h Handle, other constHandle, use func(f, other *ohbf.Filter)) status {
	var inner status
	outer := with(h, func(f *ohbf.Filter) {
		inner = with(other, func(other *ohbf.Filter) { use(f, other) })
	})
	return min(outer, inner)
}
