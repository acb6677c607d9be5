package keyformat

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// A key must not depend on the toolchain, so nothing here uses package unicode.

// character is what the formats need to know of one.
type character struct {
	toLower rune // what its simple mapping to lower case adds to it
	classes uint8
}

const (
	inWord    = 1 << iota // a letter, a mark or a number
	wholeWord             // of the Han, Hiragana or Katakana script
	cased
	caseIgnorable
)

// basicPlane has the index in characters of each of the first 65,536, once it has been needed.
var basicPlane = sync.OnceValue(func() *[1 << 16]uint8 {
	plane := new([1 << 16]uint8)
	for i, r := 0, uint32(0); int(r) < len(plane); r++ {
		if runs[i+1]>>8 == r {
			i++
		}
		plane[r] = uint8(runs[i])
	}
	return plane
})

// characterOf describes a character. The one that stands for broken UTF-8 is in no class.
func characterOf(r rune) character {
	if r < 1<<16 {
		return characters[basicPlane()[uint16(r)]]
	}
	next, _ := slices.BinarySearch(runs[:], uint32(r+1)<<8)
	return characters[uint8(runs[next-1])]
}

// appendLower appends a text after Unicode's default conversion to lower case. Bytes that are not
// UTF-8 stay as they are.
func appendLower(dst, text []byte) []byte {
	start := len(dst)
	dst = append(dst, text...)
	key := dst[start:][:len(text)]
	var all byte
	for i, c := range text {
		key[i], all = lowerASCII[c], all|c
	}
	if all < utf8.RuneSelf {
		return dst
	}
	dst = dst[:start]
	for afterCased := false; len(text) > 0; {
		r, size := utf8.DecodeRune(text)
		c := characterOf(r)
		switch {
		case r == 'İ':
			dst = append(dst, "i\u0307"...)
		case r == 'Σ' && afterCased && !startsCased(text[size:]):
			dst = append(dst, "ς"...)
		case c.toLower != 0:
			dst = utf8.AppendRune(dst, r+c.toLower)
		default:
			dst = append(dst, text[:size]...)
		}
		text, afterCased = text[size:], c.classes&cased != 0 || afterCased && c.classes&caseIgnorable != 0
	}
	return dst
}

var lowerASCII = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// startsCased reports whether the first character that case does not ignore has a case.
func startsCased(text []byte) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if c := characterOf(r); c.classes&caseIgnorable == 0 {
			return c.classes&cased != 0
		}
		text = text[size:]
	}
	return false
}
