package engine

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/ohbf/ohbf/internal/memory"
)

// Metadata returns the caller's own bytes, which are saved with the filter.
func (f *Filter) Metadata() string {
	f.mustBeOpen()
	if metadata := (*string)(atomic.LoadPointer(&f.metadata)); metadata != nil {
		return *metadata
	}
	return ""
}

// SetMetadata replaces them. A host must be given if the filter has one.
func (f *Filter) SetMetadata(metadata string, host *Host) error {
	defer runtime.KeepAlive(f)
	if f.mustBeOpen(); f.traits.Shared {
		return failure(ErrReadOnly, "a shared file's metadata is fixed; set it before sharing the filter")
	}
	if err := cmp.Or(f.checkWritable(), checkMetadata(len(metadata))); err != nil {
		return err
	}
	if host != nil {
		block, err := host.Heap.Alloc(8 + len(metadata))
		if err != nil {
			return failure(ErrOutOfMemory, "cannot allocate %d bytes: %w", len(metadata), err)
		}
		le.PutUint64(block, uint64(copy(block[8:], metadata)))
		f.replaceNotedMetadata(uintptr(unsafe.Pointer(&block[0])), host.Heap)
	}
	atomic.StorePointer(&f.metadata, unsafe.Pointer(&metadata))
	return nil
}

// A hosted filter keeps a copy of metadata that was set after it was made, for the
// child of a fork: a block of the host's heap, with the length and then the bytes.

func metadataBlock(address uint64) []byte {
	if address == 0 {
		return nil
	}
	start := (*byte)(unsafe.Add(nil, address))
	return unsafe.Slice(start, 8+le.Uint64(unsafe.Slice(start, 8)))
}

func (f *Filter) notedMetadata() []byte { return metadataBlock(f.notes().metadata) }

func (f *Filter) replaceNotedMetadata(address uintptr, heap memory.Heap) {
	if old := metadataBlock(atomic.SwapUint64(&f.notes().metadata, uint64(address))); old != nil {
		heap.Free(old)
	}
}

// CloseHosted is Close for a filter that has a host.
func (f *Filter) CloseHosted(host *Host) {
	defer f.Close() // even after a fault on a truncated mapped file
	if f.metadata != nil && !f.traits.Shared {
		f.replaceNotedMetadata(0, host.Heap)
	}
}
