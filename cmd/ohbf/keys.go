package main

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/ohbf/ohbf/ohbf"
)

// keyFormat says how text becomes a key. The empty one stands for a flag that is not given.
type keyFormat string

const (
	textKeys  keyFormat = "text"
	lowerKeys keyFormat = "lower"
	hexKeys   keyFormat = "hex"
	intKeys   keyFormat = "int"
)

var keyFormats = []keyFormat{textKeys, lowerKeys, hexKeys, intKeys}

func (k keyFormat) String() string { return string(k) }

// keyMaker turns text into the keys of one filter.
type keyMaker struct {
	keyRecord
	learns bool // whether digests of a new length join the record, or are an error
	others int  // the keys that are not digests
	member []byte
}

// keepsText reports whether any text is its own key.
func (k *keyMaker) keepsText() bool {
	return k.Format == textKeys && k.Columns == 0 && !k.findsDigests()
}

func (k *keyMaker) findsDigests() bool { return len(k.Digests) > 0 || k.Digests != nil && k.learns }

// appendKey appends the key that some text stands for. The text is not blank.
func (k *keyMaker) appendKey(keys, text []byte) ([]byte, error) {
	trimmed := trimSpaces(text)
	switch k.Format {
	case intKeys:
		return appendInteger(keys, trimmed)
	case hexKeys:
		made, err := appendHex(keys, trimmed)
		if err != nil {
			return nil, err
		}
		return made, k.meetDigest(2 * (len(made) - len(keys)))
	}
	if k.findsDigests() {
		if digest := digestIn(trimmed); digestNames[len(digest)] != "" {
			return k.appendDigest(keys, digest)
		} else if k.others++; k.others > digestPatience && len(k.Digests) == 0 {
			k.Digests = nil
		}
	}
	if k.Format == lowerKeys {
		return appendLower(keys, trimmed), nil
	}
	return append(keys, text...), nil
}

// appendRow appends the key of several cells, which is the library's key for a row of theirs.
func (k *keyMaker) appendRow(keys []byte, cells [][]byte) (_ []byte, err error) {
	for _, text := range cells {
		if k.member = k.member[:0]; len(text) > 0 {
			if k.member, err = k.appendKey(k.member, text); err != nil {
				return nil, err
			}
		}
		keys = ohbf.AppendRow(keys, k.member)
	}
	return keys, nil
}

func isDigit(c byte) bool { return c-'0' < 10 }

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

// lowerCase is Unicode's default conversion, as in Python and Rust. One goroutine parses at a time.
var lowerCase = cases.Lower(language.Und)

func appendLower(keys, text []byte) []byte {
	start := len(keys)
	keys = append(keys, text...)
	for i, c := range text {
		if c >= utf8.RuneSelf {
			return append(keys[:start], lowerCase.Bytes(text)...)
		} else if c-'A' < 26 {
			keys[start+i] = c + ('a' - 'A')
		}
	}
	return keys
}

func appendHex(keys, text []byte) ([]byte, error) {
	const uuidLength = 36
	digits := text
	if len(text) == uuidLength && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		digits = append(make([]byte, 0, uuidLength), text[:8]...)
		digits = append(append(digits, text[9:13]...), text[14:18]...)
		digits = append(append(digits, text[19:23]...), text[24:]...)
	} else if len(text) > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X') {
		digits = text[2:]
	}
	made, err := hex.AppendDecode(keys, digits)
	if err != nil {
		if digest := digestIn(text); digest != nil {
			made, err = hex.AppendDecode(keys, digest)
		}
	}
	if errors.Is(err, hex.ErrLength) {
		return nil, fmt.Errorf("%s has an odd number of hex digits", excerpt(text))
	} else if err != nil {
		return nil, fmt.Errorf("%s is not hex digits, a UUID or a line from sha256sum or its like", excerpt(text))
	}
	return made, nil
}

func appendInteger(keys, text []byte) ([]byte, error) {
	var value uint64
	var err error
	if text[0] == '-' {
		var signed int64
		signed, err = strconv.ParseInt(string(text), 10, 64)
		value = uint64(signed)
	} else {
		value, err = strconv.ParseUint(string(bytes.TrimPrefix(text, []byte("+"))), 10, 64)
	}
	if errors.Is(err, strconv.ErrRange) {
		return nil, fmt.Errorf("%s does not fit in 64 bits; --keys text takes numbers of any length", excerpt(text))
	} else if err != nil && bytes.HasSuffix(text, []byte(".0")) {
		return nil, fmt.Errorf("%s is a floating-point number, which may have lost digits; export the keys as integers", excerpt(text))
	} else if err != nil {
		return nil, fmt.Errorf("%s is not an integer in plain digits, with no point, exponent or separator", excerpt(text))
	}
	return binary.LittleEndian.AppendUint64(keys, value), nil
}
