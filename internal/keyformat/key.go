package keyformat

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/keys"
)

// This file has the formats that make one key of a text.

// AppendKey appends the key that some bytes stand for, in a format without windows. If they are
// a text that is no key, it appends them as they are, and returns an error too.
func (f Format) AppendKey(dst, given []byte, reading keys.Reading) ([]byte, error) {
	return f.appendKey(dst, given, reading, 0)
}

func (f Format) appendKey(dst, given []byte, reading keys.Reading, depth int) ([]byte, error) {
	const shortestDigest = 16
	if reading == keys.AsKey || f.Form == Text || reading == keys.AsBinary && f.Form == Hex && len(given) < shortestDigest {
		return append(dst, given...), nil
	}
	if IsRow(given, reading, depth) {
		return f.appendRow(dst, given, reading, depth)
	}
	key, fault := dst, ""
	switch text := trimSpaces(given); {
	case len(text) == 0:
	case f.Form == Lower:
		key = appendLower(dst, text)
	case f.Form == Hex:
		key, fault = appendHex(dst, text)
	default:
		key, fault = appendInteger(dst, text)
	}
	if fault == "" {
		return key, nil
	}
	if key = append(key[:len(dst)], given...); reading != keys.AsText && f.mayBeRaw(given, reading) {
		return key, nil
	}
	return key, errs.Invalid("%s %s", excerpt(given), fault)
}

// appendRow appends the row of the keys of a row's members.
func (f Format) appendRow(dst, row []byte, reading keys.Reading, depth int) (_ []byte, first error) {
	for len(row) > 0 {
		var member []byte
		var err error
		member, row = keys.CutMember(row)
		start := len(dst)
		dst, err = f.appendKey(keys.AppendMember(dst, nil), member, MemberReading(member, reading), depth+1)
		keys.CloseMember(dst[start:])
		first = cmp.Or(first, err)
	}
	return dst, first
}

// IsRow reports whether some bytes, which lie within so many rows, are to be read as a row's key.
func IsRow(given []byte, reading keys.Reading, depth int) bool {
	const deepest = 32
	return reading != keys.AsText && depth < deepest && keys.IsRow(given)
}

// MemberReading returns how to read a member of a row's key, which no longer says what its type
// was. One of the size of an integer or an instant is taken for one, unless it is plainly text.
func MemberReading(member []byte, ofRow keys.Reading) keys.Reading {
	if (len(member) == 8 || len(member) == 16) && !isPlainText(member) {
		return keys.AsKey
	}
	return ofRow
}

// mayBeRaw reports whether bytes that are no text of the format may be a key already, as a digest
// or an integer. The shorter a digest is, the likelier it is to look like text by chance.
func (f Format) mayBeRaw(given []byte, reading keys.Reading) bool {
	switch n := len(given); {
	case f.Form == Int:
		return n == 8 && len(bytes.Trim(given, "0123456789+-.,e \r\n")) > 0
	case reading == keys.AsBinary || n == 8 || n == 16 || n == 20:
		return true
	case (n == 28 || n == 32) && slices.Max(given) >= utf8.RuneSelf:
		return true
	}
	return !isPlainText(given)
}

// isPlainText reports whether bytes are UTF-8, with no control character but tabs and line breaks.
func isPlainText(b []byte) bool {
	for _, c := range b {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return utf8.Valid(b)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func trimSpaces(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// The functions below take a text that is not empty. If it is no key they say why, in words
// that follow the text in a message.

func appendHex(dst, text []byte) (key []byte, fault string) {
	const uuidLength = 36
	digits := text
	if len(text) == uuidLength && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		digits = append(make([]byte, 0, uuidLength), text[:8]...)
		digits = append(append(digits, text[9:13]...), text[14:18]...)
		digits = append(append(digits, text[19:23]...), text[24:]...)
	} else if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		digits = text[2:]
	}
	if hexDigitsIn(digits) < len(digits) {
		if digits = digestIn(text); digits == nil {
			return dst, "is not hex digits, a UUID or a line from sha256sum or its like"
		}
	}
	if len(digits)%2 != 0 {
		return dst, "has an odd number of hex digits"
	}
	key, _ = hex.AppendDecode(dst, digits) // they have been checked
	return key, ""
}

var isHexDigit = func() (table [256]bool) {
	for _, c := range []byte("0123456789abcdefABCDEF") {
		table[c] = true
	}
	return table
}()

// hexDigitsIn returns how many hex digits a text starts with.
func hexDigitsIn(text []byte) (n int) {
	for n < len(text) && isHexDigit[text[n]] {
		n++
	}
	return n
}

// digestIn returns the digest in a line that has one alone, before a name, before :COUNT, or
// after a tag, as in "SHA256 (name) = 98ea…". For any other line it returns nil.
func digestIn(line []byte) []byte {
	const leastDigits = 32
	line = bytes.TrimPrefix(line, []byte(`\`)) // which says that the name has escapes
	if end := hexDigitsIn(line); end >= leastDigits {
		rest := line[end:]
		if len(rest) == 0 || isSpace(rest[0]) || len(rest) > 1 && rest[0] == ':' && len(bytes.TrimLeft(rest[1:], "0123456789")) == 0 {
			return line[:end]
		}
		return nil
	}
	equals := bytes.LastIndex(line, []byte("= "))
	if equals < 0 || line[0]-'A' >= 26 {
		return nil
	}
	const inTag = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_/-"
	space, digest := []byte(" "), line[equals+2:]
	name := bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimLeft(line[:equals], inTag), space), space)
	if len(name) >= 2 && name[0] == '(' && name[len(name)-1] == ')' && len(digest) >= leastDigits && hexDigitsIn(digest) == len(digest) {
		return digest
	}
	return nil
}

func appendInteger(dst, text []byte) (key []byte, fault string) {
	digits, negative := text, text[0] == '-'
	if len(text) > 1 && (negative || text[0] == '+') {
		digits = text[1:]
	}
	var value, overflow uint64
	for _, c := range digits {
		if c-'0' >= 10 {
			if bytes.HasSuffix(text, []byte(".0")) {
				return dst, "is a floating-point number, which may have lost digits; export the keys as integers"
			}
			return dst, "is not an integer in plain digits, with no point, exponent or separator"
		}
		high, low := bits.Mul64(value, 10)
		sum, carry := bits.Add64(low, uint64(c-'0'), 0)
		value, overflow = sum, overflow|high|carry
	}
	if overflow != 0 || negative && value > -math.MinInt64 {
		return dst, "does not fit in 64 bits; the key format text takes numbers of any length"
	} else if negative {
		value = -value
	}
	return binary.LittleEndian.AppendUint64(dst, value), ""
}
