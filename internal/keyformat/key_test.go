package keyformat

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
)

func keyOf(form Form, text string, reading keys.Reading) (string, error) {
	key, err := Format{Form: form}.AppendKey([]byte("<"), []byte(text), reading)
	return string(key[1:]), err
}

func TestNamesAreParsedAndPrinted(t *testing.T) {
	for _, name := range []string{"text", "lower", "hex", "int", "words:1", "words:64", "dna:31"} {
		f, err := Parse(name)
		require.NoError(t, err)
		require.Equal(t, name, f.String())
	}
	for cause, names := range map[string][]string{
		"is not text, lower": {"", "Text", "hex:0", "int:8", "words:", "words:-1", "dna:3:1", "dna: 3", "base64"},
		"from 1 to 64":       {"words", "words:0", "dna:65", "dna:287"},
	} {
		for _, name := range names {
			_, err := Parse(name)
			require.ErrorContains(t, err, cause, name)
		}
	}
}

// Saved filters depend on every character's value.
func TestTheTablesNeverChange(t *testing.T) {
	sum := sha256.New()
	for r := range rune(unicode.MaxRune + 1) {
		c := characterOf(r)
		sum.Write([]byte{c.classes, byte(c.toLower), byte(c.toLower >> 8), byte(c.toLower >> 16)})
	}
	require.Equal(t, "378ee4c1d5acc059887f725a5e060b0cb56feb12df9f7a7613db91463d696c5f", hex.EncodeToString(sum.Sum(nil)))
}

// A later toolchain knows more characters, and differs on a few of the old ones.
func TestEveryCharacterAgreesWithUnicode15(t *testing.T) {
	last := rune(unicode.MaxRune)
	if unicode.Version != "15.0.0" || cases.UnicodeVersion != "15.0.0" || testing.Short() {
		last = 0x17f
	}
	lower := cases.Lower(language.Und)
	for start := rune(0); start <= last; start += 0x80 {
		if start >= 0x32400 && start < 0xe0000 || start >= 0xe0200 { // none of these has a property
			continue
		}
		var words strings.Builder
		for r := start; r < start+0x80; r++ {
			// The reference forgets what came before a sigma at the ends of its buffers, so this is short.
			text := fmt.Sprintf("%[1]cΣ A%[1]cΣ AΣ%[1]c AΣ%[1]cA", r)
			if want, got := lower.String(text), string(appendLower(nil, []byte(text))); want != got {
				t.Fatalf("%U: %q is not %q", r, got, want)
			}
			fmt.Fprintf(&words, "a%cb ", r)
		}
		require.Equal(t, testkit.WordWindows(words.String(), 1), cutAll(new(Cutter), Format{Words, 1}, whole, words.String()))
	}
}

func TestLowerKeepsBrokenUTF8(t *testing.T) {
	r, lower := testkit.Random(1), cases.Lower(language.Und)
	for range 2000 {
		text := testkit.Prose(r, r.IntN(20)) + "."
		require.Equal(t, lower.String(text), string(appendLower(nil, []byte(text))))
	}
}

func TestDigestsAreFoundInEveryKindOfLine(t *testing.T) {
	raw := sha256.Sum256(nil)
	digest := hex.EncodeToString(raw[:])
	for _, line := range []string{
		"%s", "0X%s", "%s  name", "%s *name", "%s\tname", `\%s  a\nb`, "%s:12", " %s\t",
		"SHA256 (a (1) = b) = %s", "SHA2-256(name)= %s", `\SHA256 (a\nb) = %s`, "BLAKE2b () = %s",
	} {
		for _, digits := range []string{digest, strings.ToUpper(digest)} {
			key, err := keyOf(Hex, fmt.Sprintf(line, digits), keys.AsText)
			require.NoError(t, err, line)
			require.Equal(t, string(raw[:]), key)
		}
	}
	for _, line := range []string{"%s0", "%s0  name", "%sx", "%s:", "%s:1x", "x (a) = %s", "X a = %s", "X (a) = %s b", "X (= %s", "= %s", "%s\n", `\%.0s`, "0x%.0s"} {
		_, err := keyOf(Hex, fmt.Sprintf(line, digest), keys.Untyped)
		require.ErrorContains(t, err, "hex digits", line)
	}
}

func TestIntegersAreReadToTheirLimits(t *testing.T) {
	one := big.NewInt(1)
	for _, power := range []uint{0, 31, 32, 63, 64, 65, 128} {
		for step := range int64(6) {
			number := new(big.Int).Lsh(one, power)
			if number.Add(number, big.NewInt(step/2-1)); step%2 == 1 {
				number.Neg(number)
			}
			key, err := keyOf(Int, number.String(), keys.AsText)
			if !number.IsInt64() && !number.IsUint64() {
				require.ErrorContains(t, err, "does not fit")
				continue
			}
			require.NoError(t, err)
			want := keys.Integer(number.Mod(number, new(big.Int).Lsh(one, 64)).Uint64())
			require.Equal(t, string(want[:]), key)
		}
	}
	for _, text := range []string{"-", "+", "+-1", "1_000", "1,000", "1 2", "0x10", "٣", "1.0", "123456.0", "1234567\n"} {
		_, err := keyOf(Int, text, keys.Untyped)
		require.ErrorContains(t, err, "integer", text)
	}
}

func TestRawKeysStayAsTheyAre(t *testing.T) {
	r := testkit.Random(2)
	for range testkit.OrShort(20_000, 2000) {
		for form, sizes := range map[Form][]int{Hex: {8, 16, 20, 28, 32, 64}, Int: {8}} {
			for _, size := range sizes {
				raw := testkit.Bytes(r, size)
				clear(raw[:r.IntN(2)*r.IntN(size+1)])
				if key, err := keyOf(form, string(raw), keys.Untyped); err != nil || key != string(raw) {
					t.Fatalf("%x became %x: %v", raw, key, err)
				}
			}
		}
	}
	for _, short := range []string{"12", " ", "xyz", "0x12"} {
		key, err := keyOf(Hex, short, keys.AsBinary)
		require.NoError(t, err)
		require.Equal(t, short, key)
	}
}

func TestRowsWithinRowsEnd(t *testing.T) {
	nested := func(depth int, text string) string {
		for range depth {
			text = string(testkit.RowKey([]byte("b"), []byte(text)))
		}
		return text
	}
	key, _ := keyOf(Lower, nested(3, "ABC"), keys.Untyped)
	require.Equal(t, nested(3, "abc"), key)
	key, _ = keyOf(Lower, nested(2000, "ABC"), keys.Untyped)
	require.Len(t, key, len(nested(2000, "abc")))
}
