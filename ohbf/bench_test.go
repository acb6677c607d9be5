package ohbf_test

import (
	"slices"
	"testing"

	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// The comparisons with other filters are in bench/.

// BenchmarkDefaultAdd is a single add beside the bare hash.
func BenchmarkDefaultAdd(b *testing.B) {
	const n = 10_000
	f, data := keep(b, must(ohbf.New(100_000, 0.01))), testkit.Bytes(testkit.Random(1), 16*n)
	b.ReportMetric(testkit.Beside(b, n, func() {
		for key := range slices.Chunk(data, 16) {
			f.Add(key)
		}
	}, func() {
		for key := range slices.Chunk(data, 16) {
			blake2b.Sum256(key)
		}
	}), "ratio")
}

// BenchmarkWholeFilter is each pass over the bits beside a copy of as many
// bytes. Its "key" is a cache line.
func BenchmarkWholeFilter(b *testing.B) {
	for _, c := range []config{keyed[1], keyed[3]} {
		f := c.new(b, 100_000_000, 0.01)
		f.AddMany(ohbf.Uint64Keys(sequence(0, 5_000_000)))
		g := keep(b, must(f.Clone()))
		from, to := slices.Repeat([]byte{1}, int(f.Bits().Size())), make([]byte, f.Bits().Size())
		for _, pass := range []struct {
			name string
			run  func()
		}{
			{"Union", func() { _ = f.Union(g) }},
			{"Intersect", func() { _ = f.Intersect(g) }},
			{"Equal", func() { f.Equal(g) }},
			{"Clone", func() { _ = must(f.Clone()).Close() }}, // with the faults of fresh pages
			{"ApproxCount", func() { f.ApproxCount() }},
			{"CurrentFPRate", func() { f.CurrentFPRate() }},
			{"Clear", f.Clear},
		} {
			b.Run(c.layout.String()+"/"+pass.name, func(b *testing.B) {
				b.ReportMetric(testkit.Beside(b, len(to)/64, pass.run, func() { copy(to, from) }), "ratio")
			})
		}
	}
}

func BenchmarkNewAndClose(b *testing.B) {
	for _, c := range []config{keyed[0], keyed[3]} {
		b.Run(c.String(), func(b *testing.B) {
			for b.Loop() {
				_ = must(ohbf.New(10_000, 0.01, c.options()...)).Close()
			}
		})
	}
}
