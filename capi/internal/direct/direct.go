// Package direct lets C call compiled Go without entering the Go runtime, which would cost
// several times what a lookup does.
//
// A trampoline saves C's registers and calls serve, on C's stack and with no goroutine. Go does
// not promise that this works. It does as long as nothing that serve reaches checks the stack,
// allocates, writes a pointer, calls through an interface, or can panic. capi/build.sh proves that
// of the code that it builds, and only such a build has the tag that gives C the trampoline.
package direct

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stage"
	"github.com/ohbf/ohbf/internal/store"
	"github.com/ohbf/ohbf/internal/xxh"
)

// The kinds of input.
const (
	Bytes = iota
	Integer
	Hash
	// Saved is a key to look up in saved bytes.
	Saved
	// Nothing only releases the locks that a call held when it faulted.
	Nothing
)

// Call is one call, and the room that it needs. It lies on C's stack, and has no pointers.
// handles.h repeats it.
type Call struct {
	Stack   uintptr // where the trampoline can resume, after a fault
	Subject uintptr // the address of the filter, or of the saved bytes
	Size    uintptr // of those bytes
	Answer  uintptr // the address at which a write stores its answer, if it has one
	Key     uint64  // its address, or the integer itself
	Len     uintptr // its bytes, or its lanes
	Time    uint64  // the system's, in nanoseconds since 1970, if the filter needs it
	Held    stage.Held

	Input, Op uint8
	Result    uint8 // starts as filter.Declined

	first, second span // of the key and then its hash, and of the saved bytes
	digest        hashing.Digest
	cells         probe.Cells
}

// span is a slice as numbers. Storing one needs no write barrier, and making one no checks, which C has made.
type span struct{ address, len, cap uintptr }

func (s *span) set(address, n uintptr) *span {
	s.address, s.len, s.cap = address, n, n
	return s
}

func (s *span) bytes() []byte   { return *(*[]byte)(unsafe.Pointer(s)) }
func (s *span) words() []uint64 { return *(*[]uint64)(unsafe.Pointer(s)) }

func (c *Call) filter() *filter.Filter { return (*filter.Filter)(unsafe.Add(nil, c.Subject)) }

// hashKey leaves the key's hash in the first span, or returns false.
//
//direct:nosplit
func (c *Call) hashKey() bool {
	if c.first.set(uintptr(c.Key), c.Len); c.Input == Integer { // these CPUs are little-endian
		c.first.set(uintptr(unsafe.Pointer(&c.Key)), 8)
	}
	lanes, short := 1, c.filter().Short()
	if xxh3 := short.XXH3(); xxh3 != nil && c.first.len <= xxh.MaxShort {
		c.digest[0] = xxh3.SumShort(c.first.bytes())
	} else {
		lanes = len(short.Sum(&c.digest, (*hashing.Spare)(c.cells[:]), c.first.bytes()))
	}
	c.first.set(uintptr(unsafe.Pointer(&c.digest)), uintptr(lanes))
	return lanes > 0
}

// What serve calls is shallow and has small frames, since the linker limits their stack.
//
//direct:nosplit
func serve(c *Call) {
	f := c.filter()
	switch {
	case c.Input <= Integer:
		if !c.hashKey() {
			return
		}
	case c.Input == Saved:
		c.Result = store.ContainsQuickly(c.second.set(c.Subject, c.Size).bytes(), c.first.set(uintptr(c.Key), c.Len).bytes())
		return
	case c.Input == Nothing:
		c.Held.Release()
		return
	case f.TakesHashes():
		c.first.set(uintptr(c.Key), c.Len)
	default:
		return
	}

	if only := f.Timeless(); only != nil && probe.Op(c.Op) == probe.Contains { // the commonest call
		c.Result = filter.Answer(only.Has(c.first.words(), 0, &c.cells))
		return
	}
	now, behind := f.TickAt(c.Time)
	if behind {
		return
	} else if probe.Op(c.Op) == probe.Contains {
		c.Result = f.ContainsQuickly(c.first.words(), now, &c.cells)
		return
	}
	c.answer(0) // so that a bad address faults before anything has changed
	result := f.WriteQuickly(probe.Op(c.Op), c.first.words(), now, &c.cells, &c.Held)
	if result == filter.ToPlace {
		result = f.PlaceQuickly(probe.Op(c.Op), c.first.words(), now, &c.cells, &c.Held)
	}
	c.Result = result
	c.answer(result & 1)
	c.Held.Release()
}

func (c *Call) answer(present uint8) {
	if c.Answer != 0 {
		*(*uint8)(unsafe.Add(nil, c.Answer)) = present
	}
}
