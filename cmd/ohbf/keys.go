package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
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

// metadataMember names the format in metadata that is a JSON object. Saved filters depend on it.
const metadataMember = "ohbf.keys"

func (k keyFormat) metadata() []byte {
	return fmt.Appendf(nil, "{%q:%q}", metadataMember, cmp.Or(k, textKeys))
}

// recordedFormat returns the format that some metadata names, or the empty one.
func recordedFormat(metadata []byte) keyFormat {
	var members map[string]any
	if json.Unmarshal(metadata, &members) != nil || members[metadataMember] == nil {
		return "" // the metadata is its maker's own
	}
	return keyFormat(fmt.Sprint(members[metadataMember]))
}

// adopt takes the format that a filter records. The flag counts only if it records none.
func (k *keyFormat) adopt(path string, metadata []byte) error {
	recorded := recordedFormat(metadata)
	if recorded == "" {
		return nil
	} else if !slices.Contains(keyFormats, recorded) {
		return fmt.Errorf("%s has keys of the format %s, which this version does not know", path, excerpt([]byte(recorded)))
	} else if *k != "" && *k != recorded {
		return fmt.Errorf("%s was made with --keys %v, so --keys %v would find other keys; leave the flag out", path, recorded, *k)
	}
	*k = recorded
	return nil
}

// appendKey appends the key that some text stands for. The text is not blank.
func (k keyFormat) appendKey(keys, text []byte) ([]byte, error) {
	switch k {
	case lowerKeys:
		return appendLower(keys, trimSpaces(text)), nil
	case hexKeys:
		return appendHex(keys, trimSpaces(text))
	case intKeys:
		return appendInteger(keys, trimSpaces(text))
	}
	return append(keys, text...), nil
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
	const shortestDigest, uuidLength = 32, 36
	digits := text
	if end := bytes.IndexByte(text, ' '); end >= shortestDigest && (text[end+1] == ' ' || text[end+1] == '*') {
		digits = bytes.TrimPrefix(text[:end], []byte(`\`)) // a line from sha256sum or its like
	} else if len(text) == uuidLength && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		digits = append(make([]byte, 0, uuidLength), text[:8]...)
		digits = append(append(digits, text[9:13]...), text[14:18]...)
		digits = append(append(digits, text[19:23]...), text[24:]...)
	} else if len(text) > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X') {
		digits = text[2:]
	}
	keys, err := hex.AppendDecode(keys, digits)
	if errors.Is(err, hex.ErrLength) {
		return nil, fmt.Errorf("%s has an odd number of hex digits", excerpt(text))
	} else if err != nil {
		return nil, fmt.Errorf("%s is not hex digits, a UUID or a line from sha256sum", excerpt(text))
	}
	return keys, nil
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
