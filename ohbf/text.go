package ohbf

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"log/slog"

	"github.com/ohbf/ohbf/internal/engine"
)

// byValue has the methods that an encoder or a printer must find even on a Filter that a
// struct holds by value. It would pass over a method with a pointer receiver, and lose
// the filter or show its fields. These only read, so the copy does no harm.
type byValue struct{ core engine.Filter }

// MarshalText returns the bytes that [Filter.WriteTo] writes, in standard base64. It is
// how JSON, XML and other text formats hold a filter. Those bytes include the seed.
func (f byValue) MarshalText() ([]byte, error) {
	if f.core.Closed() {
		return nil, fmt.Errorf("%w: the filter is closed, or was never made", ErrInvalidArgument)
	}
	var text bytes.Buffer
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	if _, err := f.core.WriteTo(encoder); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

// UnmarshalText is [Filter.UnmarshalBinary] for what MarshalText returns.
func (f *Filter) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	return f.UnmarshalBinary(data)
}

// String describes the filter, leaving out its bits and its seed.
func (f *Filter) String() string { return summary(&f.core) }

// Format prints what [Filter.String] returns, whatever the verb.
func (f byValue) Format(state fmt.State, verb rune) {
	if verb != 'q' && verb != 'x' && verb != 'X' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), summary(&f.core)) // fmt keeps the error
}

// LogValue gives log/slog what [Filter.String] returns, where it would otherwise log the
// filter's whole text. A struct that holds a filter, logged as JSON, does get that text.
func (f *Filter) LogValue() slog.Value { return slog.StringValue(fmt.Sprint(f)) }

func summary(f *engine.Filter) string {
	if f.Closed() {
		return "ohbf.Filter(closed)"
	}
	d, kind := f.Describe(), ""
	if d.Kind != engine.Plain {
		kind = d.Kind.String() + ", "
	}
	return fmt.Sprintf("ohbf.Filter(%s%v, %v, k=%d, bits=%d, len=%d)",
		kind, d.Layout(), d.Hash(), len(d.Sizes()), d.BitCount(), f.Len())
}
