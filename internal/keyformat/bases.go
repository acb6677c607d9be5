package keyformat

import (
	"encoding/binary"
	"math/bits"

	"github.com/ohbf/ohbf/internal/keys"
)

// The codes of the bytes that are not bases.
const (
	noBase    = 4
	lineBreak = 5
)

var baseCodes = func() (codes [256]uint8) {
	for c := range codes {
		codes[c] = noBase
	}
	for code, letters := range []string{0: "Aa", 1: "Cc", 2: "Gg", 3: "TtUu", lineBreak: "\n\r"} {
		for _, c := range []byte(letters) {
			codes[c] = uint8(code)
		}
	}
	return codes
}()

// mostInAWord is the most bases whose key is one integer. A longer window's has wideKey bytes.
const mostInAWord, wideKey = 32, 16

// baseCutter rolls the values of a window and of its reverse complement along a sequence.
type baseCutter struct {
	k                int
	run              int       // the bases since the last break, up to k-1
	forward, reverse [2]uint64 // least significant word first

	count  int // of windows, which lie in one of these
	narrow []uint64
	wide   []byte
}

func (b *baseCutter) reset(k int) { *b = baseCutter{k: k, narrow: b.narrow, wide: b.wide} }

func (b *baseCutter) windows() keys.Batch {
	if b.k > mostInAWord {
		return keys.Batch{Kind: keys.Fixed, Reading: keys.AsKey, N: b.count, Data: b.wide[:b.count*wideKey], Width: wideKey}
	}
	return keys.Batch{Kind: keys.Integers, Reading: keys.AsKey, N: b.count, Words: b.narrow[:b.count]}
}

func (b *baseCutter) cut(text []byte, room int) (rest []byte) {
	for len(text) > 0 && b.count < room {
		n := min(len(text), room-b.count) // a byte ends one window at most
		if b.k > mostInAWord {
			b.wide = atLeast(b.wide, (b.count+n)*wideKey)
			b.count += b.cutWide(text[:n], b.wide[b.count*wideKey:])
		} else {
			b.narrow = atLeast(b.narrow, b.count+n)
			b.count += b.cutNarrow(text[:n], b.narrow[b.count:])
		}
		text = text[n:]
	}
	return text
}

// atLeast returns s, with its contents, at a length of n or more.
func atLeast[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	return append(s, make([]T, max(n-len(s), len(s)))...)
}

func (b *baseCutter) cutNarrow(text []byte, out []uint64) (n int) {
	forward, reverse, missing := b.forward[0], b.reverse[0], b.k-1-b.run
	top := uint(2*b.k-2) & 63
	mask := uint64(4)<<top - 1
	complements := [4]uint64{3 << top, 2 << top, 1 << top, 0}
	for _, c := range text {
		code := baseCodes[c]
		if code >= noBase {
			if code == noBase {
				missing = b.k - 1
			}
			continue
		}
		forward, reverse = forward<<2|uint64(code), reverse>>2|complements[code]
		if missing > 0 {
			missing--
			continue
		}
		out[n] = min(forward&mask, reverse)
		n++
	}
	b.forward[0], b.reverse[0], b.run = forward, reverse, b.k-1-missing
	return n
}

func (b *baseCutter) cutWide(text, out []byte) (n int) {
	low, high, reverseLow, reverseHigh := b.forward[0], b.forward[1], b.reverse[0], b.reverse[1]
	top := uint(2*(b.k-mostInAWord)-2) & 63
	mask := uint64(4)<<top - 1
	for _, c := range text {
		code := uint64(baseCodes[c])
		if code >= noBase {
			if code == noBase {
				b.run = 0
			}
			continue
		}
		low, high = low<<2|code, (high<<2|low>>62)&mask
		reverseLow, reverseHigh = reverseLow>>2|reverseHigh<<62, reverseHigh>>2|(3-code)<<top
		if b.run < b.k-1 {
			b.run++
			continue
		}
		// Which is smaller is a toss-up, so a branch would be mispredicted half the time.
		_, borrow := bits.Sub64(reverseLow, low, 0)
		_, borrow = bits.Sub64(reverseHigh, high, borrow)
		key := (*[wideKey]byte)(out[n*wideKey:])
		binary.LittleEndian.PutUint64(key[:], low^(low^reverseLow)&-borrow)
		binary.LittleEndian.PutUint64(key[8:], high^(high^reverseHigh)&-borrow)
		n++
	}
	b.forward, b.reverse = [2]uint64{low, high}, [2]uint64{reverseLow, reverseHigh}
	return n
}
