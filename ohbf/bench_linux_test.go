//go:build !race

package ohbf_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/memory"
	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// BenchmarkGiBFile saves, loads and opens a filter of 1 GiB. Peaks are the rise
// in resident memory, over the filter's size.
func BenchmarkGiBFile(b *testing.B) {
	const size = 1 << 30
	f := keep(b, must(ohbf.FromSizes([]uint64{255, 257}, ohbf.WithBlocks(size/64))))
	f.AddMany(ohbf.Uint64Keys(sequence(0, 20_000_000)))
	path := filepath.Join(b.TempDir(), "filter")
	require.NoError(b, f.Save(path))
	load := func() { _ = must(ohbf.Load(path)).Close() }

	b.Run("Save", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(peakDuring(b, func() { require.NoError(b, f.Save(path)) })/size, "peak")
		}
	})
	b.Run("Load", func(b *testing.B) {
		// The peer reads into huge pages too, which is the fastest plain read.
		b.ReportMetric(testkit.Beside(b, size/64, load, func() {
			file, region := must(os.Open(path)), must(memory.Alloc(size, nil))
			must(io.ReadFull(file, region.Bytes))
			region.Release()
			require.NoError(b, file.Close())
		}), "ratio")
		b.ReportMetric(peakDuring(b, load)/size, "peak")
	})
	for name, option := range map[string]ohbf.Option{"Open": nil, "OpenUnverified": ohbf.SkipChecksum()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = must(ohbf.Open(path, option)).Close()
			}
		})
	}
}
