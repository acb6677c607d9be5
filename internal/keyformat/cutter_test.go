package keyformat

import (
	"bytes"
	"hash"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
)

// recorder is a hash that keeps its whole key.
type recorder struct {
	hash.Hash
	key bytes.Buffer
}

func (r *recorder) Reset()                          { r.key.Reset() }
func (r *recorder) Write(piece []byte) (int, error) { return r.key.Write(piece) }

// cutAll returns the windows of some texts, which it gives to the cutter in pieces.
func cutAll(c *Cutter, format Format, pieceSize func() int, texts ...string) (windows []string) {
	drain := func() {
		for _, long := range c.Hashed() {
			windows = append(windows, long.(*recorder).key.String())
		}
		list := c.Windows()
		for i := range list.N {
			if list.Kind == keys.Integers {
				key := keys.Integer(list.Words[i])
				windows = append(windows, string(key[:]))
			} else {
				windows = append(windows, string(list.At(i)))
			}
		}
		c.Drop()
	}
	c.Reset(format, LeastRoom, func() hash.Hash { return new(recorder) })
	for _, text := range texts {
		for len(text) > 0 {
			n := min(len(text), pieceSize())
			for rest := c.Cut([]byte(text[:n])); len(rest) > 0; rest = c.Cut(rest) {
				drain()
			}
			text = text[n:]
		}
		c.Break()
	}
	drain()
	return windows
}

func whole() int { return 1 << 30 }

func model(format Format, texts ...string) (windows []string) {
	for _, text := range texts {
		if format.Form == Words {
			windows = append(windows, testkit.WordWindows(text, int(format.Length))...)
		} else {
			windows = append(windows, testkit.BaseWindows(text, int(format.Length))...)
		}
	}
	return windows
}

func TestTheDocumentedWindows(t *testing.T) {
	const six, one = "\x06\x00\x00\x00\x00\x00\x00\x00", "\x01\x00\x00\x00\x00\x00\x00\x00"
	for format, examples := range map[Format]map[string][]string{
		{Words, 3}: {
			"The cat's hat,\n 2 hats!": {"the cat s", "cat s hat", "s hat 2", "hat 2 hats"},
			"Él 東京":                    {"él 東 京"}, "Hi.": {"hi"}, "-- * --": nil,
		},
		{DNA, 3}: {"ACGTT": {six, six, one}, "acNGu\nt": {one}},
	} {
		for text, windows := range examples {
			require.Equal(t, windows, cutAll(new(Cutter), format, whole, text))
			require.Equal(t, windows, model(format, text))
		}
	}
}

func TestWindowsAreTheModelsAtEveryLength(t *testing.T) {
	r, c := testkit.Random(1), new(Cutter)
	for length := uint8(1); length <= MaxLength; length++ {
		var prose, bases []string
		for n := max(0, int(length)-2); n <= int(length)+2; n++ {
			prose = append(prose, strings.Repeat("Ab, ", n), strings.Repeat("東", n), testkit.Prose(r, r.IntN(8*n+1)))
			bases = append(bases, strings.Repeat("T", n), testkit.Sequence(r, n), testkit.Sequence(r, r.IntN(300)))
		}
		for format, texts := range map[Format][]string{{Words, length}: prose, {DNA, length}: bases} {
			want := model(format, texts...)
			for _, pieceSize := range []func() int{whole, func() int { return 1 }, func() int { return r.IntN(9) }} {
				require.Equal(t, want, cutAll(c, format, pieceSize, texts...), format)
			}
		}
	}
}

func TestWindowsStraddleEveryBuffer(t *testing.T) {
	r, c := testkit.Random(2), new(Cutter)
	for round := range testkit.OrShort(24, 4) {
		length := []uint8{1, 13, 32, 33, 64}[round%5]
		for format, texts := range map[Format][]string{
			{Words, length}: {
				testkit.Prose(r, 50_000), strings.Repeat("a ", LeastRoom+round), strings.Repeat("a東", LeastRoom),
				strings.Repeat("x", wordStep-round) + "𐐀" + strings.Repeat("Ⱥ", 3*wordStep) + testkit.Prose(r, 500),
			},
			{DNA, length}: {testkit.Sequence(r, 2*LeastRoom), strings.Repeat("G", LeastRoom+int(length)-2+round%3)},
		} {
			want := model(format, texts...)
			require.Equal(t, want, cutAll(c, format, whole, texts...), format)
			require.Equal(t, want, cutAll(c, format, func() int { return r.IntN(3 * wordStep) }, texts...), format)
		}
	}
}

func TestWordsOfAnyLengthTakeConstantMemory(t *testing.T) {
	r, c := testkit.Random(3), new(Cutter)
	const limit = bytesPerWindow * LeastRoom
	for round := range testkit.OrShort(60, 10) {
		format, texts := Format{Words, []uint8{1, 2, 3, 13, 64}[round%5]}, make([]string, 3)
		for i := range texts {
			for range r.IntN(8) {
				// A word may end just where the cutter is full.
				length := []int{limit + wordStep - len(texts[i])%wordStep - r.IntN(4), r.IntN(2 * limit), r.IntN(3), r.IntN(3)}[r.IntN(4)]
				texts[i] += strings.Repeat(string(rune('A'+r.IntN(26))), length) + []string{" ", ". ", "東", " a", " a b c "}[r.IntN(5)]
			}
		}
		if round%10 == 4 {
			texts[0] = strings.Repeat(strings.Repeat("y", 500)+" z ", 200)
		}
		require.True(t, slices.Equal(model(format, texts...), cutAll(c, format, whole, texts...)), "round %d", round)
	}
	require.Len(t, cutAll(c, Format{Words, 3}, whole, strings.Repeat("x", 40*limit)), 1)
	require.Less(t, cap(c.words.text), 3*limit)
	require.LessOrEqual(t, len(c.words.long.hashes), MaxLength)
}
