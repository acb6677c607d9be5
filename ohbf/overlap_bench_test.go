package ohbf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// benchTexts returns reads of 150 bases, or documents of 500 words, with about a million windows in all.
func benchTexts(format ohbf.KeyFormat) (texts []string, size int64) {
	r := testkit.Random(1)
	for windows := 0; windows < 1<<20; {
		var text strings.Builder
		for i := 0; format.IsDNA() && i < 150; i++ {
			text.WriteByte("ACGT"[r.IntN(4)])
		}
		for i := 0; !format.IsDNA() && i < 500; i++ {
			for range 1 + r.IntN(8) {
				text.WriteByte('a' + byte(r.IntN(26)))
			}
			text.WriteString([]string{" ", " ", " ", " ", " ", " ", ", ", ". "}[r.IntN(8)])
		}
		texts, size = append(texts, text.String()), size+int64(text.Len())
		windows += map[bool]int{true: 150, false: 500}[format.IsDNA()] - format.Window() + 1
	}
	return texts, size
}

// BenchmarkWindows times a million windows at a time, in a filter that is larger than the caches.
func BenchmarkWindows(b *testing.B) {
	for _, format := range []ohbf.KeyFormat{ohbf.Words(13), ohbf.DNA(31), ohbf.DNA(47)} {
		texts, size := benchTexts(format)
		list, out := ohbf.StringKeys(texts), make([]bool, len(texts))
		b.Run(fmt.Sprint(format, "/cut"), func(b *testing.B) {
			counter, text := format.CountStream(), []byte(strings.Join(texts, ""))
			for b.SetBytes(size); b.Loop(); counter.End() {
				must(counter.Write(text))
			}
		})
		for _, c := range []config{keyed[0], keyed[3]} {
			f := c.new(b, 50_000_000, 1e-4, ohbf.WithKeyFormat(format), ohbf.Fixed())
			near := must(f.Threshold(0.8))
			for _, call := range []struct {
				name string
				run  func()
			}{
				{"test-and-add", func() { near.TestAndAddMany(list, out) }},
				{"add", func() { f.AddMany(list) }},
				{"contains", func() { near.ContainsMany(list, out) }},
			} {
				b.Run(fmt.Sprint(format, "/", c, "/", call.name), func(b *testing.B) {
					for b.SetBytes(size); b.Loop(); {
						if call.name == "test-and-add" {
							b.StopTimer()
							f.Clear()
							b.StartTimer()
						}
						call.run()
					}
				})
			}
		}
	}
}
