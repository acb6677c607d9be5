package engine

import (
	"errors"
	"os"
	"syscall"

	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/keylock"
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

// storage is where a filter lies, and who may write to it.
//
// Its region holds all that the filter is, laid out as its file is: the header,
// the bits, and a last line that starts with the checksum. The tally starts in
// the rest of that line. So opening a file needs only a mapping, and the child
// of a fork needs only the region.
type storage struct {
	region *memory.Region // nil once the filter is closed
	words  bitarray.Words
	tally  tally
	writer writer
	locks  *keylock.Table // nil if there is one writer
}

// regionSize is the size of the region for a filter of this shape.
func regionSize(s Shape, o *Options) uint64 {
	return s.checksumOffset() + o.writer().tallySize(s.ByteCount())
}

// ownMemory returns a zeroed region.
func ownMemory(s Shape, o *Options) (*memory.Region, error) {
	region, err := memory.Alloc(regionSize(s, o), o.host().Heap)
	if err != nil {
		return nil, failure(ErrOutOfMemory, "cannot allocate %d bytes: %w", regionSize(s, o), err)
	}
	return region, nil
}

// mappedCopy returns a region that starts as a copy-on-write view of a file.
func mappedCopy(file *os.File, s Shape, o *Options) (*memory.Region, error) {
	region, err := memory.MapFile(file, s.FileSize(), regionSize(s, o))
	if _, named := errors.AsType[*os.PathError](err); err != nil && (!named || errors.Is(err, syscall.ENOMEM)) {
		return nil, failure(ErrOutOfMemory, "cannot map %d bytes: %w", s.FileSize(), err)
	}
	return region, err
}

func storageOver(region *memory.Region, s Shape, o *Options) storage {
	if o.Host == nil {
		region.ReleaseWhenForgotten()
	}
	end := s.checksumOffset()
	return storage{
		region: region,
		words:  bitarray.Over(region.Bytes[s.headerSize():end]),
		tally:  tallyOver(region.Bytes[end:]),
		writer: o.writer(),
		locks:  o.writer().locks(o.host()),
	}
}
