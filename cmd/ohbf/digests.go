package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/ohbf/ohbf/ohbf"
)

// This file recognises a list of digests, such as SHA-256's, and keeps track of their lengths.

// digestNames has the usual digests by their numbers of hex digits.
var digestNames = map[int]string{32: "MD5", 40: "SHA-1", 56: "SHA-224", 64: "SHA-256", 96: "SHA-384", 128: "SHA-512"}

// digestIn returns the hex digits of the digest in a line, or "". A UUID is none, nor is a number after 0x.
func digestIn(line []byte) string {
	key, _ := ohbf.Hex.AppendKey(nil, line)
	if digestNames[2*len(key)] == "" {
		return ""
	}
	digits, lower := hex.EncodeToString(key), strings.ToLower(string(trimSpaces(line)))
	if strings.HasPrefix(lower, "0x") || !strings.Contains(lower, digits) {
		return ""
	}
	return digits
}

// sample holds the first texts of a list, until they show whether it is one of digests.
type sample struct {
	texts [][]byte
	size  int
	lead  int // of the digests over the other texts, comments aside
	found bool
}

const sampleKeys = 100

// add reports whether there are now enough texts to tell by.
func (s *sample) add(text []byte) bool {
	if s.texts, s.size = append(s.texts, bytes.Clone(text)), s.size+len(text); digestIn(text) != "" {
		s.lead, s.found = s.lead+1, true
	} else if !bytes.HasPrefix(text, []byte("#")) {
		s.lead--
	}
	return len(s.texts) == sampleKeys || s.size > readSize
}

// endSample settles the format of the keys, and gives the batch those that the sample has held back.
func (p *parser) endSample() {
	s, keys := p.in.sample, &p.in.keys
	if p.in.sample = nil; s.found && s.lead >= 0 {
		keys.Format, keys.Mixed, keys.Digests = ohbf.Hex, true, []int{}
	}
	for _, text := range s.texts {
		_ = p.appendKey(text, text) // any text is a key here
	}
}

// meetDigest records a key's number of hex digits, or refuses a digest that the filter cannot have.
func (k *keyMaker) meetDigest(digits int) error {
	switch {
	case k.Digests == nil || slices.Contains(k.Digests, digits):
	case digestNames[digits] == "":
		if k.learns && !k.Mixed {
			k.Digests = nil // it has hex keys of any length
		}
	case k.learns:
		k.addDigests(digits)
	case len(k.Digests) > 0:
		return fmt.Errorf("this digest has %s, but the filter holds digests of %s", describeDigests(digits), describeDigests(k.Digests...))
	}
	return nil
}

func (r *keyRecord) addDigests(lengths ...int) {
	r.Digests = append(slices.Clip(r.Digests), lengths...)
	slices.Sort(r.Digests)
	r.Digests = slices.Compact(r.Digests)
}

func describeDigests(lengths ...int) string {
	var each []string
	for _, digits := range lengths {
		each = append(each, fmt.Sprintf("%d hex digits (like %s)", digits, digestNames[digits]))
	}
	return strings.Join(each, " and ")
}
