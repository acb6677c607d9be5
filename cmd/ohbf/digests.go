package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file finds digests, such as SHA-256's, in the lines that checksum programs print.

// digestNames has the usual digests by their numbers of hex digits.
var digestNames = map[int]string{32: "MD5", 40: "SHA-1", 56: "SHA-224", 64: "SHA-256", 96: "SHA-384", 128: "SHA-512"}

const (
	shortestDigest = 32
	// digestPatience is how many keys a list may start with, as comments or a header, before its first digest.
	digestPatience = 100
)

// taggedDigest matches a line from sha256sum --tag, BSD's sha256 or openssl dgst.
var taggedDigest = regexp.MustCompile(`^\\?[A-Z][\w/-]* ?\(.*\) ?= ([[:xdigit:]]{32,})$`)

// digestIn returns the digest in a line that has one alone, before a name, before :COUNT, or
// after a tag. For any other line it returns nil.
func digestIn(line []byte) []byte {
	text := bytes.TrimPrefix(line, []byte(`\`)) // which says that the name has escapes
	end := 0
	for end < len(text) && isHexDigit[text[end]] {
		end++
	}
	if rest := text[end:]; end >= shortestDigest {
		if len(rest) == 0 || isSpace(rest[0]) || len(rest) > 1 && rest[0] == ':' && len(bytes.TrimLeft(rest[1:], "0123456789")) == 0 {
			return text[:end]
		}
	} else if bytes.Contains(line, []byte("= ")) {
		if found := taggedDigest.FindSubmatch(line); found != nil {
			return found[1]
		}
	}
	return nil
}

var isHexDigit = func() (table [256]bool) {
	for _, c := range []byte("0123456789abcdefABCDEF") {
		table[c] = true
	}
	return table
}()

// appendDigest appends the text of a digest in the letter case of the filter's digests.
func (k *keyMaker) appendDigest(keys, digest []byte) ([]byte, error) {
	if len(k.Digests) == 0 {
		k.Capitals = k.Format == textKeys && bytes.ContainsAny(digest, "ABCDEF")
	}
	keys = append(keys, digest...)
	key := keys[len(keys)-len(digest):]
	for i := 0; i < len(key); i += 8 { // the usual lengths are multiples of 8
		word := binary.LittleEndian.Uint64(key[i:]) | 0x2020202020202020 // which digits have already
		if k.Capitals {
			word &^= word & 0x4040404040404040 >> 1 // which only letters have
		}
		binary.LittleEndian.PutUint64(key[i:], word)
	}
	return keys, k.meetDigest(len(digest))
}

// meetDigest records a key's number of hex digits, or refuses a digest that the filter cannot have.
func (k *keyMaker) meetDigest(digits int) error {
	switch {
	case k.Digests == nil || slices.Contains(k.Digests, digits):
	case digestNames[digits] == "":
		if k.learns {
			k.Digests = nil // it has hex keys of any length
		}
	case k.learns:
		k.Digests = slices.Sorted(slices.Values(append(k.Digests, digits)))
	case len(k.Digests) > 0:
		return fmt.Errorf("this digest has %s, but the filter holds digests of %s", describeDigests(digits), describeDigests(k.Digests...))
	}
	return nil
}

func describeDigests(lengths ...int) string {
	var each []string
	for _, digits := range lengths {
		each = append(each, fmt.Sprintf("%d hex digits (like %s)", digits, digestNames[digits]))
	}
	return strings.Join(each, " and ")
}
