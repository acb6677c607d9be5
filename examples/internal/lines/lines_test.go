package lines

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDistinct(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	_, err := Distinct(path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	long := strings.Repeat("x", 1<<20)
	for text, want := range map[string][]string{
		"a\nb\n":                    {"a", "b"},
		"\ufeffa\r\n\r\nb\r\na\n\n": {"a", "b"},
		"a\nb":                      {"a", "b"},
		"a\x00b\na\x00c\n\xff\n a":  {"a\x00b", "a\x00c", "\xff", " a"},
		long + "\n" + long:          {long},
		"":                          nil,
		"\ufeff\r\n\n":              nil,
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		got, err := Distinct(path)
		require.Equal(t, want, got)
		if want == nil {
			require.ErrorContains(t, err, "has no keys")
		}
	}
}
