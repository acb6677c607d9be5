package filter

import (
	"cmp"
	"hash"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/stack"
	"github.com/ohbf/ohbf/internal/team"
)

// Stream does an operation on the windows of texts that arrive in pieces. It hands the windows to
// the filter whenever its cutter is full, wherever the texts end, so short texts fill whole runs
// and a long one takes constant memory.
type Stream struct {
	f      *Filter // nil if the windows are only counted
	op     probe.Op
	cutter keyformat.Cutter
	found  []bool

	// ends has the cutter's length at the end of each text that still lacks its answer.
	ends    []int
	current Overlap // of the earliest such text, or else the one under way, in the windows that have gone
	spilled bool    // whether any have

	newHash func() hash.Hash // longHash, made once
	err     error
	typed   [keys.TypedRoom]byte
}

var streams = sync.Pool{New: func() any {
	s := new(Stream)
	s.newHash = s.longHash
	return s
}}

func (s *Stream) longHash() hash.Hash {
	if s.f == nil { // nothing will read it
		return hashing.XXH3.NewLong(0, 0)
	}
	return s.f.traits.Hash.NewLong(int(s.f.digestSize), s.f.traits.Seed)
}

func newStream(f *Filter, format keyformat.Format, op probe.Op, room int) *Stream {
	s := streams.Get().(*Stream)
	s.f, s.op, s.ends, s.current, s.spilled, s.err = f, op, s.ends[:0], Overlap{}, false, nil
	s.cutter.Reset(format, room, s.newHash)
	return s
}

func (s *Stream) release() {
	s.f = nil
	streams.Put(s)
}

// NewStream returns a stream that adds to the filter, or looks up.
func (f *Filter) NewStream(op probe.Op) *Stream {
	f.mustAllow(op)
	return newStream(f, withWindows(f.traits.Keys), op, f.keysAtOnce())
}

// NewCounter returns a stream that only counts windows.
func NewCounter(format keyformat.Format) *Stream {
	return newStream(nil, withWindows(format), probe.Add, keyformat.LeastRoom)
}

func withWindows(format keyformat.Format) keyformat.Format {
	if err := format.Check(); err != nil {
		panic(err)
	} else if !format.HasWindows() {
		panic(errs.Invalid("a stream is for windows, and the key format %v has none", format))
	}
	return format
}

// Write takes the next piece of a text.
func (s *Stream) Write(piece []byte) { (&batchStream{Stream: s}).write(piece) }

// Break starts another part of the text. No window spans it.
func (s *Stream) Break() { s.cutter.Break() }

// End ends the text, and returns its overlap. The next text may follow.
func (s *Stream) End() Overlap {
	s.Break()
	return (&batchStream{Stream: s}).finish(true)
}

// batchStream is a stream during a call, to which it gives the answers for the texts that have ended.
type batchStream struct {
	*Stream
	call *Call
	next int // the index of the earliest text without an answer
}

func (s *batchStream) write(piece []byte) {
	for piece = s.cutter.Cut(piece); len(piece) > 0; piece = s.cutter.Cut(piece) {
		s.flush()
		s.cutter.Drop()
		s.spilled = true
	}
}

// apply does an operation on the cutter's windows, and returns the answers.
func (s *Stream) apply(op probe.Op) []bool {
	hashed, windows := s.cutter.Hashed(), s.cutter.Windows()
	if s.found = slices.Grow(s.found[:0], s.cutter.Len())[:s.cutter.Len()]; s.f == nil {
		return s.found
	}
	for i, long := range hashed {
		var room hashing.Digest
		present, err := s.f.do(op, borrow.Slice(hashing.SumLong(&room, long)))
		s.found[i], s.err = present, cmp.Or(s.err, err)
	}
	s.err = cmp.Or(s.err, s.f.Apply(op, &windows, s.found[len(hashed):]))
	return s.found
}

// flush hands the cutter's windows to the filter.
func (s *batchStream) flush() {
	found, start := s.apply(s.op), 0
	for _, end := range s.ends {
		s.count(found[start:end])
		s.call.answer(s.next, s.current)
		s.current, s.next, start = Overlap{}, s.next+1, end
	}
	s.count(found[start:])
	s.ends = s.ends[:0]
}

func (s *Stream) count(found []bool) {
	if s.current.Total += uint64(len(found)); s.f != nil && s.op.Answers() {
		s.current.Present += uint64(len(found) - probe.CountAbsent(found))
	}
}

// finish flushes, and returns the overlap of the last text.
func (s *batchStream) finish(drop bool) Overlap {
	if s.flush(); drop {
		s.cutter.Drop()
	}
	last := s.current
	s.current = Overlap{}
	return last
}

// take cuts a whole text. A row is one text, with a break after each member.
func (s *batchStream) take(e keys.Entry) {
	members, isRow := e.Members()
	if !isRow {
		text, reading := e.Bytes(&s.typed)
		s.takeBytes(text, reading, 0)
	}
	for i := range members {
		s.take(e.Member(i))
	}
}

func (s *batchStream) takeBytes(text []byte, reading keys.Reading, depth int) {
	switch {
	case reading == keys.AsKey:
		s.takeKey(text)
	case keyformat.IsRow(text, reading, depth):
		for len(text) > 0 {
			var member []byte
			member, text = keys.CutMember(text)
			s.takeBytes(member, keyformat.MemberReading(member, reading), depth+1)
		}
	default:
		s.write(text)
		s.Break()
	}
}

// takeKey takes what is a key already, such as an integer in a row, as one window.
func (s *batchStream) takeKey(key []byte) {
	s.flush()
	s.cutter.Drop()
	present, err := s.f.doKey(s.op, key)
	s.count([]bool{present})
	s.err, s.spilled = cmp.Or(s.err, err), true
}

// applyToWindows is ApplyCall for a format with windows. A write cuts its texts in order, and any
// workers share the windows. For a lookup they share the texts, and so the cutting too.
func (f *Filter) applyToWindows(c *Call, list *keys.Batch, texts *keys.Column) error {
	if workers := f.lookupWorkers(c, list, texts); workers > 1 {
		return f.lookUpInShares(*c, *texts, workers)
	}
	room := f.keysAtOnce()
	if c.Op == probe.TestAndAdd || c.Op == probe.Remove { // a text that does not fit is cut twice
		room = max(room, 1<<16)
	}
	return f.applyToRange(c, texts, 0, texts.N, room)
}

// lookupWorkers returns how many goroutines should share a call's texts.
func (f *Filter) lookupWorkers(c *Call, list *keys.Batch, texts *keys.Column) int {
	const textsEach, bytesPerKey = 4, 4
	threads := min(int(f.threads), texts.N/textsEach)
	if threads <= 1 || c.Op != probe.Contains || stack.MayHold(c.Present) || stack.MayHold(c.Total) {
		return 1
	}
	size, enough := 0, threads*batch.ShareSize*bytesPerKey
	for i := 0; i < texts.N && size < enough; i++ {
		size += min(enough, texts.Entry(i).Size())
	}
	return (&batch.Job{Keys: list, Out: c.Out}).Workers(threads, size/bytesPerKey)
}

func (f *Filter) lookUpInShares(c Call, texts keys.Column, workers int) error {
	const sharesEach = 16 // since texts differ in length
	var taken atomic.Int64
	share, failures := max(1, texts.N/workers/sharesEach), make([]error, workers)
	team.Run(workers, func(_ *team.Team, worker int) {
		for {
			start := taken.Add(int64(share)) - int64(share)
			if start >= int64(texts.N) {
				return
			}
			err := f.applyToRange(&c, &texts, int(start), min(int(start)+share, texts.N), keyformat.LeastRoom)
			failures[worker] = cmp.Or(failures[worker], err)
		}
	})
	return cmp.Or(failures...)
}

func (f *Filter) applyToRange(c *Call, texts *keys.Column, start, end, room int) error {
	s := borrow.Pointer(&batchStream{newStream(f, f.traits.Keys, c.Op, room), c, start})
	defer s.release()
	defer f.MustBeOpen()
	if c.Op == probe.TestAndAdd || c.Op == probe.Remove {
		for i := start; i < end; i++ {
			c.answer(i, s.judge(texts.Entry(i)))
		}
		return s.err
	}
	for i := start; i < end; i++ {
		s.take(texts.Entry(i))
		if s.ends = append(s.ends, s.cutter.Len()); len(s.ends) == room {
			s.finish(true)
		}
	}
	s.finish(true)
	return s.err
}

// judge looks a whole text up, and then adds it if it is absent, or removes it if it is present.
// So the remove of a text that was never added spares the windows that it shares with others.
func (s *batchStream) judge(text keys.Entry) Overlap {
	s.op, s.spilled = probe.Contains, false
	s.take(text)
	overlap, write := s.finish(false), probe.Add
	if s.call.Op == probe.Remove {
		write = probe.Remove
	}
	switch {
	case overlap.Reaches(s.call.Threshold) != (write == probe.Remove):
	case s.spilled: // so it must be cut again
		s.cutter.Drop()
		s.op = write
		s.take(text)
		s.finish(false)
	default:
		s.apply(write)
	}
	s.cutter.Drop()
	return overlap
}
