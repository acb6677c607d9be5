package main

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/ohbf/ohbf/ohbf"
)

// report gathers what info or plan has to say, for people and for programs.
type report struct {
	text    []byte
	members map[string]any
}

func newReport() *report { return &report{members: map[string]any{}} }

// line adds a line for people.
func (r *report) line(label, format string, args ...any) {
	r.text = fmt.Appendf(r.text, "%-16s%s\n", label, printable(fmt.Sprintf(format, args...)))
}

// addShape adds what a filter and a plan have in common. An unknown capacity and rate are 0.
func (r *report) addShape(kind ohbf.Kind, growth ohbf.Growth, capacity uint64, rate float64, s ohbf.Sizing) {
	r.line("kind", "%v", kind)
	if capacity == 0 {
		r.line("capacity", "not recorded")
	} else {
		r.line("capacity", "%s at %s", counted(capacity, "key"), formatRate(rate))
	}
	r.line("growth", "%v: %s", growth, map[ohbf.Growth]string{
		ohbf.GrowthDefault: "it grows past its capacity, and stays under 1.5 times its rate",
		ohbf.GrowthStrict:  "it grows past its capacity, and stays under its rate",
		ohbf.GrowthFixed:   "it keeps its size, and its rate climbs past its capacity",
	}[growth])
	if s.BlocksPerKey > 1 {
		r.line("layout", "%v, with %d blocks a key, each of %s", s.Layout, s.BlocksPerKey, counted(uint64(len(s.Sizes)), "partition"))
	} else {
		r.line("layout", "%v, with %s", s.Layout, counted(uint64(s.K), "partition"))
	}
	r.line("hash", "%v", nameOf(s.Hash))
	r.set("kind", nameOf(kind), "growth", nameOf(growth), "blocks_per_key", s.BlocksPerKey,
		"capacity", orNull(capacity), "rate", orNull(rate), "layout", nameOf(s.Layout),
		"hash", nameOf(s.Hash), "k", s.K, "sizes", s.Sizes, "block_count", s.Blocks, "bit_count", s.Bits, "byte_count", s.Bytes)
}

// set adds members for programs, as names each followed by its value.
func (r *report) set(pairs ...any) {
	for i := 0; i < len(pairs); i += 2 {
		r.members[pairs[i].(string)] = pairs[i+1]
	}
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func (r *report) print(asJSON bool) error {
	if !asJSON {
		return write(r.text)
	}
	text, err := json.Marshal(r.members)
	if err != nil {
		return err
	}
	return write(append(text, '\n'))
}

func formatSize(bytes uint64) string { return humanize.Bytes(bytes) }

// formatRate gives a percentage, unless that would have many zeros.
func formatRate(rate float64) string {
	if rate > 0 && rate < 1e-4 {
		return strconv.FormatFloat(rate, 'g', 3, 64)
	}
	return strconv.FormatFloat(100*rate, 'g', 3, 64) + "%"
}
