package store

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/keylock"
	"github.com/ohbf/ohbf/internal/livefile"
	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/stage"
)

// A live file starts with its root: a header, the first stage's array, the tally and the key
// locks. Each later stage follows with a header, an array and a control area of its own. Headers
// never change, and every process works out the same stage at the same offset.

const (
	tallySize = stage.ManyStripes * stage.ControlSize
	locksSize = uint64(unsafe.Sizeof(keylock.Table{}))

	// Format 2 has some state between those two. With strict growth its root has no array, and a
	// stage's control area is one line, whose second word is the keys that it holds.
	oldExpiringState = 64
	oldGrowingState  = 832
)

func liveHeader(t shape.Traits, s shape.Shape, metadata string) header {
	t.Shared = true
	d := shape.Description{Traits: t, Stages: []shape.Stage{{Shape: s}}, Metadata: metadata, Format: shape.Format}
	return header{Description: d, bytes: d.Header(nil)}
}

// rootParts returns the sizes of the parts of a root that differ between files.
func (h *header) rootParts() (array, state uint64) {
	switch old := h.Format < shape.Format; {
	case old && h.Growth == shape.Strict:
		return 0, oldGrowingState
	case old && h.Kind.Expires():
		state = oldExpiringState
	}
	return h.Kind.Bytes(h.First()), state
}

func (h *header) rootSize() uint64 {
	array, state := h.rootParts()
	return uint64(len(h.bytes)) + array + tallySize + state + locksSize
}

// stageSize returns the bytes of a later stage that starts with this header.
func (h *header) stageSize() uint64 {
	control := stage.ControlSize
	if h.Format < shape.Format {
		control = shape.LineSize
	}
	return uint64(len(h.bytes)) + h.Kind.Bytes(h.First()) + control
}

// placeIn returns the place of that stage, given its bytes.
func (h *header) placeIn(b []byte, region *memory.Region) stage.Place {
	b, size := b[len(h.bytes):], h.Kind.Bytes(h.First())
	if h.Format == shape.Format {
		return stage.Within(h.First(), b, size, region)
	}
	place := stage.At(h.First(), b[:size], new(stage.Control), region)
	place.Held = wordAt(b, size+8)
	return place
}

func wordAt(b []byte, offset uint64) *uint64 { return (*uint64)(unsafe.Pointer(&b[offset])) }

func headerAt(file livefile.File, offset uint64) (header, error) {
	if _, err := file.Size(); err != nil { // it is not a regular file
		return header{}, err
	}
	return readHeader(io.NewSectionReader(file, int64(offset), math.MaxInt64-int64(offset)), new(headerRoom))
}

func needBytes(file livefile.File, needs uint64) error {
	has, err := file.Size()
	if err == nil && has < needs {
		return tooShort(has, needs)
	}
	return err
}

// liveStore is a shared filter's file. It holds only plain values, for the child of a fork.
type liveStore struct {
	kept     livefile.Kept // closed if the filter is fixed
	traits   shape.Traits
	format   int
	writable bool
	cleanup  runtime.Cleanup
}

// mapLive returns the filter in a live file, with only its first stage. It takes charge of the file.
func mapLive(file livefile.File, h *header, writable bool, o filter.Options) (f *filter.Filter, err error) {
	s := &liveStore{traits: h.Traits, format: h.Format, writable: writable}
	parts, err := s.mapRoot(file, h)
	if err == nil && h.Growth != shape.Fixed {
		if s.kept, err = livefile.Keep(file); err != nil {
			parts.Places[0].Region.Release()
		} else if o.Host == nil {
			s.cleanup = runtime.AddCleanup(s, livefile.Kept.Close, s.kept)
		}
	}
	if err != nil || h.Growth == shape.Fixed {
		file.Close()
	}
	if err != nil {
		return nil, err
	}
	if o.Access = filter.Some(stage.Together); !writable {
		o.Access = filter.Some(stage.ReadOnly)
	}
	return filter.Assemble(&h.Description, parts, &o), nil
}

func (s *liveStore) mapRoot(file livefile.File, h *header) (parts filter.Parts, err error) {
	array, state := h.rootParts()
	root, size := h.rootSize(), h.rootSize()
	var apart header // of a first stage that lies after the root, and is mapped with it
	if array == 0 {
		if apart, err = s.stageHeader(file, root, 0, h.First()); err != nil {
			return parts, err
		}
		size += apart.stageSize()
	}
	region, err := s.mapBytes(file, 0, size)
	if err != nil {
		return parts, err
	}
	b := region.Bytes
	first, atState := stage.Within(h.First(), b[len(h.bytes):], array, region), root-locksSize-state
	parts = filter.Parts{Stripes: stage.ManyStripes, Locks: (*keylock.Table)(unsafe.Pointer(&b[root-locksSize])), Store: s}
	switch {
	case s.format == shape.Format:
		parts.InUse = &first.Control.Stages
	case array == 0:
		own := apart.placeIn(b[root:], region)
		first.Words, first.Held, parts.InUse = own.Words, own.Held, wordAt(b, atState)
	case state != 0:
		first.Swept = wordAt(b, atState)
	}
	parts.Places = []stage.Place{first}
	return parts, nil
}

func (s *liveStore) mapBytes(file livefile.File, offset, size uint64) (*memory.Region, error) {
	region, err := memory.MapShared(int(file), offset, size, s.writable)
	if errors.Is(err, syscall.ENOMEM) {
		return nil, errs.New(errs.ErrOutOfMemory, "cannot map %d bytes: %w", size, err)
	}
	return region, err
}

// stageHeader reads the header of stage i, and checks that the file has all the bytes that go with it.
func (s *liveStore) stageHeader(file livefile.File, offset uint64, i int, first shape.Shape) (header, error) {
	h, err := headerAt(file, offset)
	switch {
	case err != nil:
		return h, err
	case s.format < shape.Format:
		err = checkOldPart(&h, i, &shape.Description{Traits: s.traits, Stages: []shape.Stage{{Shape: first}}})
	case h.Format != s.format || h.Traits != s.traits:
		err = errs.Corrupt("stage %d does not belong to this filter", i)
	}
	if err != nil {
		return h, err
	}
	return h, needBytes(file, offset+h.stageSize())
}

func offsetAfter(earlier []*stage.Stage) (offset uint64) {
	for _, s := range earlier {
		offset += uint64(len(s.Region.Bytes))
	}
	return offset
}

func (s *liveStore) Attach(earlier []*stage.Stage) (stage.Place, error) {
	defer runtime.KeepAlive(s)
	if s.traits.Growth == shape.Fixed {
		return stage.Place{}, errs.Corrupt("a fixed filter has one stage")
	}
	file, err := s.kept.File()
	if err != nil {
		return stage.Place{}, err
	}
	h, err := s.stageHeader(file, offsetAfter(earlier), len(earlier), earlier[0].Shape)
	if err != nil {
		return stage.Place{}, err
	}
	region, err := s.mapBytes(file, offsetAfter(earlier), h.stageSize())
	if err != nil {
		return stage.Place{}, err
	}
	return h.placeIn(region.Bytes, region), nil
}

var errOldFile = errors.New("this live file has format 2, and programs that know only that format may be attached to it; " +
	"load it, and share that filter under a new name")

func (s *liveStore) Create(earlier []*stage.Stage, next shape.Shape) (stage.Place, error) {
	defer runtime.KeepAlive(s)
	if place, err := s.Attach(earlier); err == nil { // another process got there first
		return place, nil
	} else if s.format < shape.Format {
		return place, errOldFile
	}
	file, err := s.kept.File()
	if h := liveHeader(s.traits, next, ""); err == nil {
		err = file.Extend(offsetAfter(earlier), h.stageSize(), h.bytes)
	}
	if err != nil {
		return stage.Place{}, err
	}
	return s.Attach(earlier)
}

// Sync also syncs the file as a whole if it has stages, since the process that made one may have
// been killed before it could sync the file's new length.
func (s *liveStore) Sync(stages []*stage.Stage) (err error) {
	defer runtime.KeepAlive(s)
	for i := len(stages) - 1; i >= 0 && err == nil; i-- { // the count of stages goes last
		err = memory.Sync(stages[i].Region.Bytes)
	}
	if file, closed := s.kept.File(); err == nil && closed == nil && len(stages) > 1 {
		err = file.Sync()
	}
	if err != nil {
		return fmt.Errorf("ohbf: cannot sync the shared file: %w", err)
	}
	return nil
}

func (s *liveStore) Format() int { return s.format }

func (s *liveStore) Close() {
	s.cleanup.Stop()
	s.kept.Close()
}

// Inherit returns the filter that old was before a fork. See filter.Inherit.
func Inherit(old *filter.Filter, host *filter.Host) (*filter.Filter, error) {
	return filter.Inherit(old, host, func(s unsafe.Pointer) filter.Store { return new(*(*liveStore)(s)) })
}
