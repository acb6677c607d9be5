package filter

import (
	"cmp"
	"sync"
	"unsafe"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
)

// A filter with a key format makes keys of its texts in bulk, and hands those to Apply. A text
// with one key counts as one window, so every call here suits every filter.

// Call is an operation on a batch of texts, with the places for its answers.
type Call struct {
	Op probe.Op
	// Threshold is the share of a text's windows that makes it present. 0 stands for 1.
	Threshold float64
	Out       []bool
	// A lookup that Counts gives each text's overlap in these, and leaves Out alone.
	Counts         bool
	Present, Total []uint64
}

// answer stores the answer for text i.
func (c *Call) answer(i int, o Overlap) {
	if c.Counts {
		c.Present[i], c.Total[i] = o.Present, o.Total
	} else if c.Op.Answers() {
		c.Out[i] = o.Reaches(c.Threshold)
	}
}

// from returns the call for the texts from start on.
func (c Call) from(start int) Call {
	if c.Counts {
		c.Present, c.Total = c.Present[start:], c.Total[start:]
	} else if c.Op.Answers() {
		c.Out = c.Out[start:]
	}
	return c
}

func (c *Call) mustHold(n int) {
	room := len(c.Out)
	if c.Counts {
		room = min(len(c.Present), len(c.Total))
	}
	if c.Op.Answers() && room < n {
		panic(errs.Invalid("out has room for %d answers, and there are %d keys", room, n))
	}
}

// Overlap is how many of a text's windows are present, and how many it has.
type Overlap struct{ Present, Total uint64 }

// Reaches reports whether the text is present at a threshold, for which 0 stands for 1.
func (o Overlap) Reaches(threshold float64) bool {
	return o.Present > 0 && (o.Present == o.Total || threshold > 0 && float64(o.Present)/float64(o.Total) >= threshold)
}

// CheckThreshold refuses a threshold that is no share, or that chance alone would reach.
func (f *Filter) CheckThreshold(threshold float64) error {
	const margin = 5
	rate := f.Traits().Rate
	switch least := min(1, margin*rate); {
	case !(threshold > 0 && threshold <= 1):
		return errs.Invalid("threshold is %v; it must be above 0 and at most 1", threshold)
	case threshold < least*(1-1e-12): // the product is rounded
		return errs.Invalid("threshold is %v, which chance alone would reach at the filter's rate of %v; give at least %.12g, or make the filter with a lower rate",
			threshold, rate, least)
	}
	return nil
}

// formats reports whether the filter has a key format other than text.
func (f *Filter) formats() bool { return f != nil && f.traits.Keys.Form != keyformat.Text }

// changes reports whether the filter's key format has work to do on a batch.
func (f *Filter) changes(list *keys.Batch) bool {
	return f.formats() && list.Reading != keys.AsKey && list.Kind != keys.Integers
}

// doText is Do for a filter that has a key format.
func (f *Filter) doText(op probe.Op, text []byte) (bool, error) {
	if f.traits.Keys.HasWindows() {
		return f.DoAt(op, text, 1)
	}
	f.mustAllow(op)
	var room [128]byte
	return f.doKey(op, f.keyOf(borrow.Slice(room[:0]), text))
}

// DoAt is Do at a threshold that has been checked.
func (f *Filter) DoAt(op probe.Op, text []byte, threshold float64) (bool, error) {
	var out [1]bool
	err := f.applyToOne(&Call{Op: op, Threshold: threshold, Out: out[:]}, text)
	return out[0], err
}

// Overlap looks up the windows of one text.
func (f *Filter) Overlap(text []byte) (Overlap, error) {
	var present, total [1]uint64
	err := f.applyToOne(&Call{Op: probe.Contains, Counts: true, Present: present[:], Total: total[:]}, text)
	return Overlap{present[0], total[0]}, err
}

func (f *Filter) applyToOne(c *Call, text []byte) error {
	return f.ApplyCall(c, &keys.Batch{Kind: keys.Slices, N: 1, Slices: [][]byte{text}})
}

// ApplyCall is Apply with a threshold that has been checked, or for overlaps.
func (f *Filter) ApplyCall(c *Call, list *keys.Batch) error {
	f.mustAllow(c.Op)
	c.mustHold(list.N)
	f.checkTexts(c.Op, list)
	return f.applyChecked(borrow.Pointer(c), borrow.Pointer(list))
}

func (f *Filter) applyChecked(c *Call, list *keys.Batch) error {
	switch {
	case list.N == 0:
		return nil
	case !f.changes(list) && c.Counts:
		return f.countKeys(c, list)
	case !f.changes(list):
		return f.Apply(c.Op, list, c.Out)
	}
	f.mustTake(list.Kind == keys.Hashes)
	texts := list.Texts()
	if f.traits.Keys.HasWindows() {
		return f.applyToWindows(c, list, borrow.Pointer(&texts))
	}
	return f.applyToTexts(c, borrow.Pointer(&texts))
}

// countKeys gives the overlaps of keys. Apply's answers lie in the last bytes of their own room
// until they are widened.
func (f *Filter) countKeys(c *Call, list *keys.Batch) error {
	out := unsafe.Slice((*bool)(unsafe.Pointer(&c.Present[0])), 8*list.N)[7*list.N:]
	err := f.Apply(probe.Contains, list, out)
	for i, present := range out {
		c.answer(i, overlapOfKey(present))
	}
	return err
}

func overlapOfKey(present bool) Overlap {
	if present {
		return Overlap{1, 1}
	}
	return Overlap{0, 1}
}

// splitLists have room for the texts that a splitter hands out at a time.
var splitLists = sync.Pool{New: func() any { return new([2 * batch.ShareSize]string) }}

func (f *Filter) applySplitTexts(c *Call, splitter *keys.Splitter, reading keys.Reading) (first error) {
	f.mustAllow(c.Op)
	c.mustHold(splitter.Left())
	room := splitLists.Get().(*[2 * batch.ShareSize]string)
	defer splitLists.Put(room)
	defer clear(room[:min(len(room), splitter.Left())]) // which points into the caller's memory
	next := func(s *keys.Splitter) keys.Batch {
		list := s.Next(room[:])
		return keys.Batch{Kind: keys.Strings, Reading: reading, N: len(list), Strings: list}
	}
	for ahead := *splitter; f.checksFirst(c.Op) && ahead.Left() > 0; {
		list := next(&ahead)
		f.checkTexts(c.Op, &list)
	}
	for done := 0; splitter.Left() > 0; {
		list := next(splitter)
		first, done = cmp.Or(first, f.applyChecked(borrow.Pointer(new(c.from(done))), borrow.Pointer(&list))), done+list.N
	}
	return first
}
