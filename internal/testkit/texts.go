package testkit

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// This file has the short, slow model of windows, and texts to try it on.

// WordWindows returns the keys of a text under words:n.
func WordWindows(text string, n int) (windows []string) {
	var spaced strings.Builder
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.L, unicode.M, unicode.N):
			spaced.WriteRune(unicode.ToLower(r))
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields(spaced.String())
	n = max(1, min(n, len(words)))
	for ; len(words) >= n; words = words[1:] {
		windows = append(windows, strings.Join(words[:n], " "))
	}
	return windows
}

var (
	baseDigits       = strings.NewReplacer("\r", "", "\n", "", "A", "0", "a", "0", "C", "1", "c", "1", "G", "2", "g", "2", "T", "3", "t", "3", "U", "3", "u", "3", "0", "N", "1", "N", "2", "N", "3", "N")
	complementDigits = strings.NewReplacer("0", "3", "1", "2", "2", "1", "3", "0")
)

// BaseWindows returns the keys of a text under dna:k.
func BaseWindows(text string, k int) (windows []string) {
	for digits := baseDigits.Replace(text); len(digits) >= k; digits = digits[1:] {
		if strings.Trim(digits[:k], "0123") != "" {
			continue
		}
		reverse := []byte(complementDigits.Replace(digits[:k]))
		slices.Reverse(reverse)
		value, _ := new(big.Int).SetString(min(digits[:k], string(reverse)), 4)
		key := value.FillBytes(make([]byte, 8*((k+31)/32)))
		slices.Reverse(key)
		windows = append(windows, string(key))
	}
	return windows
}

// oddities are characters whose properties Unicode has not changed since version 15, and broken UTF-8.
var oddities = []string{
	"É", "ß", "İ", "Σ", "Ⱥ", "K", "\u0301", "٣", "Ⅷ", "𐐀", "東", "の", "カ", "ー", "⺀", "𠀀", "한", "’", "—", "\u00a0", "😀", "\ufffd",
	"\xff", "\x80", "\xc3", "\xe6\x9d", "\xf0\x90\x90", "\xed\xa0\x80", "\xc0\xaf", "\x00", "\n", "_", "'",
}

// Prose returns a text of so many pieces, most of which are letters.
func Prose(r *rand.Rand, pieces int) string {
	return mixture(r, pieces, "abcdefghijklmnopqrsXYZ09     ,.@[`{/:", oddities)
}

// Sequence returns a text of so many pieces, most of which are bases.
func Sequence(r *rand.Rand, pieces int) string {
	return mixture(r, pieces, "ACGTACGTacgtUu", []string{"N", "n", "\n", "\n", "\r\n", " ", "-", "0", "\xc1", "\x00"})
}

func mixture(r *rand.Rand, pieces int, usual string, odd []string) string {
	var text strings.Builder
	for rarity := 1 << r.IntN(12); pieces > 0; pieces-- {
		if r.IntN(rarity) == 0 {
			text.WriteString(odd[r.IntN(len(odd))])
		} else {
			text.WriteByte(usual[r.IntN(len(usual))])
		}
	}
	return text.String()
}
