// Package keyformat turns a text into the key, or the windows, that it stands for. It knows
// nothing of filters. docs/keys.md is the reference.
package keyformat

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ohbf/ohbf/internal/errs"
)

// Form is a way to make keys, by the number that files store.
type Form uint8

// The forms.
const (
	Text Form = iota
	Lower
	Hex
	Int
	Words
	DNA
)

var names = []string{Text: "text", Lower: "lower", Hex: "hex", Int: "int", Words: "words", DNA: "dna"}

// MaxLength is the most words or bases in a window.
const MaxLength = 64

// Format says how a text becomes keys. The zero value makes it one key: its bytes.
type Format struct {
	Form   Form
	Length uint8 // of a window, or 0
}

// New returns a format. One whose numbers are out of range fails its Check.
func New(form, length int64) Format {
	if form < 0 {
		form = math.MaxUint8
	}
	return Format{Form(min(form, math.MaxUint8)), uint8(max(0, min(length, math.MaxUint8)))}
}

// Parse returns the format that has a name, such as "hex" or "words:13".
func Parse(name string) (Format, error) {
	word, digits, hasLength := strings.Cut(name, ":")
	length, err := strconv.ParseUint(digits, 10, 32)
	f := New(int64(slices.Index(names, word)), int64(length))
	if !f.Form.known() || hasLength && (err != nil || !f.HasWindows()) {
		return Format{}, errs.Invalid("the key format %s is not text, lower, hex, int, words:N or dna:K", excerpt([]byte(name)))
	} else if err := f.Check(); err != nil {
		return Format{}, err
	}
	return f, nil
}

func (f Form) known() bool { return int(f) < len(names) }

// HasWindows reports whether a text has any number of keys, and not just one.
func (f Format) HasWindows() bool { return f.Form == Words || f.Form == DNA }

// Check returns why there is no such format, or nil.
func (f Format) Check() error {
	switch {
	case !f.Form.known():
		return errs.Invalid("unknown key format")
	case f.HasWindows() && (f.Length < 1 || f.Length > MaxLength):
		return errs.Invalid("the key format %s needs a window's length from 1 to %d, as in words:13 or dna:31", names[f.Form], MaxLength)
	case !f.HasWindows() && f.Length != 0:
		return errs.Invalid("the key format %s has no windows, and takes no length", names[f.Form])
	}
	return nil
}

func (f Format) String() string {
	switch {
	case !f.Form.known():
		return fmt.Sprintf("KeyFormat(%d)", f.Form)
	case f.HasWindows():
		return fmt.Sprintf("%s:%d", names[f.Form], f.Length)
	}
	return names[f.Form]
}

// excerpt quotes the start of a text, for a message.
func excerpt(text []byte) string {
	const most = 40
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "…"
	}
	return strconv.Quote(string(text))
}
