package handles

// #include "handles.h"
import "C"

import (
	"unsafe"

	"github.com/ohbf/ohbf/internal/blocked"
	"github.com/ohbf/ohbf/internal/engine"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/memory"
)

// The bits of a slot's access.
const (
	concurrent = 1 << iota
	readOnly
)

// describe writes in a slot what direct calls need, and what a new runtime needs.
func describe(s *slot, f *engine.Filter) {
	*(*blocked.Direct)(unsafe.Pointer(&s.direct)) = f.Direct()
	region, o := f.Region(), f.Options()
	s.address, s.size = C.uintptr_t(uintptr(unsafe.Pointer(&region.Bytes[0]))), C.uintptr_t(len(region.Bytes))
	s.source, s.threads, s.file, s.access = C.uint8_t(region.Source), C.uint16_t(o.Threads.Or(1)), C.int32_t(o.File), 0
	if o.Concurrent {
		s.access |= concurrent
	}
	if o.ReadOnly {
		s.access |= readOnly
	}
}

func regionOf(s *slot, heap memory.Heap) *memory.Region {
	return memory.Adopt(uintptr(s.address), uintptr(s.size), memory.Source(s.source), heap)
}

func optionsOf(s *slot, host *engine.Host) *engine.Options {
	return &engine.Options{
		Concurrent: s.access&concurrent != 0, ReadOnly: s.access&readOnly != 0,
		Threads: engine.Some(int(s.threads)), File: livefile.File(s.file), Host: host,
	}
}
