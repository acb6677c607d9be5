package engine

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/memory"
)

// Host is what a program in another language lends the engine: memory that
// outlives the Go runtime, as it must in the child of a fork. A host frees its
// filters itself, so the garbage collector does not watch them.
type Host struct {
	Heap  memory.Heap
	Locks *keylock.Table
}

// goHost is the Host of a Go program.
var goHost = Host{Locks: new(keylock.Table)}

func (o *Options) host() *Host {
	if o.Host == nil {
		return &goHost
	}
	return o.Host
}

// storage is where a filter lies. writer.go says who may write to it.
//
// Its region holds all that the filter is, laid out as its file is: the header,
// the array, and then the control area, whose first word is the file's checksum.
// So opening a file needs only a mapping, and the child of a fork needs only the
// region. A region is the filter's own memory, a copy-on-write file, a shared file,
// or the caller's buffer.
type storage struct {
	region *memory.Region // nil once the filter is closed
	words  bitarray.Words
	tally  tally
}

// control is the words that say how a filter stands, in the order of its control area.
type control struct {
	tally []byte
	state bitarray.Words // what the kind needs
	locks keyLocks       // in the area only if the filter is shared
}

const lockTableSize = uint64(unsafe.Sizeof(keylock.Table{}))

// regionSize is the size of the region for a filter.
func regionSize(d *Description, o *Options) uint64 {
	size := d.checksumOffset() + kinds[d.Kind].stateSize
	if d.Shared {
		return size + manyStripes + lockTableSize
	}
	return size + o.access().writer().tallySize(borrow(d))
}

// controlOf finds the parts of a region's control area. The tally has whatever room
// the others leave. A caller's buffer cannot be written to, so a view's area lies apart.
func controlOf(region *memory.Region, d *Description, o *Options) (c control) {
	area, locks := region.Bytes[d.checksumOffset():], keyLocks{o.host().Locks, keylock.AmongThreads}
	if region.Source == memory.Borrowed {
		area = make(bitarray.Words, (oneStripe+kinds[d.Kind].stateSize)/8).Bytes()
	}
	if d.Shared {
		end := uint64(len(area)) - lockTableSize
		area, locks = area[:end], keyLocks{(*keylock.Table)(unsafe.Pointer(&area[end])), keylock.AmongProcesses}
	}
	end := uint64(len(area)) - kinds[d.Kind].stateSize
	if c.tally = area[:end]; end < uint64(len(area)) {
		c.state = bitarray.Over(area[end:])
	}
	c.locks = o.access().writer().locks(locks)
	return c
}

// ownMemory returns a zeroed region.
func ownMemory(size uint64, o *Options) (*memory.Region, error) {
	region, err := memory.Alloc(size, o.host().Heap)
	if err != nil {
		return nil, failure(ErrOutOfMemory, "cannot allocate %d bytes: %w", size, err)
	}
	return region, nil
}

// mappedCopy returns a region of size bytes that starts as a copy-on-write view of
// length bytes of a file.
func mappedCopy(file *os.File, offset, length, size uint64) (*memory.Region, error) {
	region, err := memory.MapFile(file, offset, length, size)
	if _, named := errors.AsType[*os.PathError](err); err != nil && (!named || errors.Is(err, syscall.ENOMEM)) {
		return nil, failure(ErrOutOfMemory, "cannot map %d bytes: %w", length, err)
	}
	return region, err
}

// sharedMemory returns a region that is part of a file, for all who map it.
func sharedMemory(file livefile.File, offset, size uint64, o *Options) (*memory.Region, error) {
	region, err := memory.MapShared(int(file), offset, size, !o.ReadOnly)
	if errors.Is(err, syscall.ENOMEM) {
		return nil, failure(ErrOutOfMemory, "cannot map %d bytes: %w", size, err)
	}
	return region, err
}
