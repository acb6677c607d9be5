package engine

import (
	"errors"
	"math/rand/v2"
	"runtime"

	"github.com/ohbf/ohbf/internal/livefile"
)

// fileStages keeps a shared filter's stages in its file, one after another. Every
// process works out the same stage at the same offset, so growing needs no lock.
type fileStages struct {
	descriptor
	start   uint64 // the offset of the first stage
	first   Shape
	cleanup runtime.Cleanup
}

// descriptor is an open live file, and a way to know it again. A host can close any
// descriptor, as a forked child often does, and its number then goes to another file.
type descriptor struct {
	file livefile.File
	id   uint64 // the random word that the file has at idAt
	idAt int64
}

func newFileStages(f *Filter, c control, o *Options) *fileStages {
	size := uint64(len(f.region.Bytes))
	idAt := int64(size-lockTableSize) - 8*int64(len(c.state)-stateID)
	if c.state[stateID] == 0 && !o.ReadOnly { // the file is being created, and has no other user yet
		c.state[stateID] = rand.Uint64() | 1
	}
	s := &fileStages{descriptor: descriptor{o.File, c.state[stateID], idAt}, start: size, first: f.shape}
	if o.Host == nil {
		s.cleanup = runtime.AddCleanup(s, descriptor.closeIfOurs, s.descriptor)
	}
	return s
}

func (d descriptor) check() error {
	var id [8]byte
	if _, err := d.file.ReadAt(id[:], d.idAt); err != nil || le.Uint64(id[:]) != d.id {
		return errors.New("ohbf: the shared file's descriptor has been closed; attach to the file again")
	}
	return nil
}

func (d descriptor) closeIfOurs() {
	if d.check() == nil {
		d.file.Close()
	}
}

func (s *fileStages) close() {
	s.cleanup.Stop()
	s.closeIfOurs()
}

func stageRegionSize(d *Description) uint64 { return d.checksumOffset() + oneStripe }

func (s *fileStages) offsetAfter(earlier []*Filter) uint64 {
	offset := s.start
	for _, stage := range earlier {
		offset += uint64(len(stage.region.Bytes))
	}
	return offset
}

func (s *fileStages) create(earlier []*Filter, shape Shape, o *Options) (Filter, error) {
	defer runtime.KeepAlive(s)
	if err := s.check(); err != nil {
		return Filter{}, err
	}
	if stage, err := s.attach(earlier, o); err == nil { // another process got there first
		return stage, nil
	}
	d := stageDescription(shape)
	if err := s.file.Extend(s.offsetAfter(earlier), stageRegionSize(d), encodeHeader(nil, d, 0)); err != nil {
		return Filter{}, err
	}
	return s.attach(earlier, o)
}

func (s *fileStages) attach(earlier []*Filter, o *Options) (Filter, error) {
	defer runtime.KeepAlive(s)
	if err := s.check(); err != nil {
		return Filter{}, err
	}
	offset := s.offsetAfter(earlier)
	d, err := readLiveHeader(s.file, offset, stageRegionSize)
	if err == nil {
		err = checkStage(&d, len(earlier), s.first)
	}
	if err != nil {
		return Filter{}, err
	}
	region, err := sharedMemory(s.file, offset, stageRegionSize(&d), o)
	if err != nil {
		return Filter{}, err
	}
	return assemble(region, &d, o), nil
}
