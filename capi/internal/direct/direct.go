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

	digest hashing.Digest
	cells  probe.Cells
}

// slice is unsafe.Slice without its checks, which C has made.
func slice[T any](address, n uintptr) []T {
	return *(*[]T)(unsafe.Pointer(&[3]uintptr{address, n, n}))
}

func (c *Call) filter() *filter.Filter { return (*filter.Filter)(unsafe.Add(nil, c.Subject)) }

// serve has its steps in functions of their own, since together they would pass the limit on the stack.
//
//direct:nosplit
func serve(c *Call) {
	switch {
	case c.Input == Saved:
		c.askSaved()
	case c.Input == Nothing:
		c.Held.Release()
	case c.Input == Hash && c.filter().TakesHashes():
		c.do(uintptr(c.Key), c.Len)
	case c.Input != Hash:
		c.do(uintptr(unsafe.Pointer(&c.digest)), c.hash())
	}
}

//direct:nosplit
//go:noinline
func (c *Call) askSaved() {
	c.Result = store.ContainsQuickly(slice[byte](c.Subject, c.Size), slice[byte](uintptr(c.Key), c.Len))
}

// hash returns the number of lanes that it has left in the digest.
//
//direct:nosplit
func (c *Call) hash() uintptr {
	key := (*[8]byte)(unsafe.Pointer(&c.Key))[:] // these CPUs are little-endian
	if c.Input == Bytes {
		key = slice[byte](uintptr(c.Key), c.Len)
	}
	return uintptr(len(c.filter().HashQuickly(&c.digest, (*hashing.Spare)(c.cells[:]), key)))
}

//direct:nosplit
func (c *Call) do(address, lanes uintptr) {
	f, op, hash := c.filter(), probe.Op(c.Op), slice[uint64](address, lanes)
	switch now, behind := f.TickAt(c.Time); {
	case lanes == 0 || behind:
	case op == probe.Contains:
		c.Result = f.ContainsQuickly(hash, now, &c.cells)
	default:
		answer := (*uint8)(unsafe.Add(nil, c.Answer))
		if c.Answer != 0 { // so that a bad address faults before anything has changed
			*answer = 0
		}
		result := f.WriteQuickly(op, hash, now, &c.cells, &c.Held)
		if result == filter.ToPlace {
			result = f.PlaceQuickly(op, hash, now, &c.cells, &c.Held)
		}
		if c.Result = result; c.Answer != 0 {
			*answer = result & 1
		}
		c.Held.Release()
	}
}
