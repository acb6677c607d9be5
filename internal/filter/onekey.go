package filter

import (
	"cmp"
	"sync"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/borrow"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/keyformat"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
)

// This file is for the key formats that make one key of a text.

// misread deals with a text that is no key of the format. A host's call fails, and has changed
// nothing. Go's calls return no error, so there the text is its own key, and Err says so.
func (f *Filter) misread(err error) {
	if err == nil {
		return
	} else if f.host != nil {
		panic(err)
	}
	f.more().badText.CompareAndSwap(nil, new(err))
}

// keyOf appends the key of one text. With windows, that is its only window.
func (f *Filter) keyOf(dst, text []byte) []byte {
	if f.traits.Keys.HasWindows() {
		return f.onlyWindow(dst, text)
	}
	key, err := f.traits.Keys.AppendKey(dst, text, keys.Untyped)
	f.misread(err)
	return key
}

// keyBuffer is where the keys of some texts are made.
type keyBuffer struct {
	data  []byte
	ends  []uint64 // after a first 0
	typed [keys.TypedRoom]byte
}

var keyBuffers = sync.Pool{New: func() any { return new(keyBuffer) }}

// mostKept is the size past which a buffer that one long text has needed is not kept for later calls.
const mostKept = 16 << 20

func (b *keyBuffer) release() {
	if cap(b.data) <= mostKept {
		keyBuffers.Put(b)
	}
}

// appendKey appends the key of a text, or the row of the keys of several.
func (b *keyBuffer) appendKey(f *Filter, e keys.Entry) {
	members, isRow := e.Members()
	if !isRow {
		var err error
		text, reading := e.Bytes(&b.typed)
		b.data, err = f.traits.Keys.AppendKey(b.data, text, reading)
		f.misread(err)
	}
	for i := range members {
		start := len(b.data)
		b.data = keys.AppendMember(b.data, nil)
		b.appendKey(f, e.Member(i))
		keys.CloseMember(b.data[start:])
	}
}

// checksFirst reports whether a batch must be read whole before it starts, since a text in it
// could make the call fail.
func (f *Filter) checksFirst(op probe.Op) bool {
	return f.host != nil && op != probe.Contains && (f.traits.Keys.Form == keyformat.Hex || f.traits.Keys.Form == keyformat.Int)
}

func (f *Filter) checkTexts(op probe.Op, list *keys.Batch) {
	if !f.checksFirst(op) || !f.changes(list) || list.Kind == keys.Hashes {
		return
	}
	b, texts := keyBuffers.Get().(*keyBuffer), list.Texts()
	defer b.release()
	for i := range texts.N {
		b.data = b.data[:0]
		b.appendKey(f, borrow.Pointer(&texts).Entry(i))
	}
}

// keysAtOnce returns how many keys to make before they go to the filter: few enough to stay in the
// cache, or else enough for several workers.
func (f *Filter) keysAtOnce() int {
	if f.threads > 1 {
		return int(min(f.threads, 8)) * batch.ShareSize
	}
	return keyformat.LeastRoom
}

func (f *Filter) applyToTexts(c *Call, texts *keys.Column) (first error) {
	const bytesPerKey = 48
	b, most := keyBuffers.Get().(*keyBuffer), f.keysAtOnce()
	defer b.release()
	for start, end := 0, 0; start < texts.N; start = end {
		b.data, b.ends = b.data[:0], append(b.ends[:0], 0)
		for ; end < min(texts.N, start+most) && len(b.data) < most*bytesPerKey; end++ {
			b.appendKey(f, texts.Entry(end))
			b.ends = append(b.ends, uint64(len(b.data)))
		}
		made := keys.Batch{Kind: keys.Packed64, Reading: keys.AsKey, N: end - start, Data: b.data, Words: b.ends}
		first = cmp.Or(first, f.applyChecked(borrow.Pointer(new(c.from(start))), borrow.Pointer(&made)))
	}
	return first
}

// onlyWindow appends the key of a text that has one window, and refuses any other text.
func (f *Filter) onlyWindow(dst, text []byte) []byte {
	s := NewCounter(f.traits.Keys)
	defer s.release()
	s.Write(text)
	if total := s.End().Total; total != 1 {
		panic(errs.Invalid("positions are those of one key, and this text has %d windows of %v", total, f.traits.Keys))
	}
	var cutter keyformat.Cutter
	cutter.Reset(f.traits.Keys, len(text)+keyformat.LeastRoom, nil) // room for it all
	cutter.Cut(text)
	cutter.Break()
	windows := cutter.Windows()
	if windows.Kind == keys.Integers {
		key := keys.Integer(windows.Words[0])
		return append(dst, key[:]...)
	}
	return append(dst, windows.At(0)...)
}
