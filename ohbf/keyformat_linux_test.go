package ohbf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

func TestALiveFileHasOneKeyFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.ohbf")
	keep(t, must(keyed[3].new(t, 100, 0.01, ohbf.WithKeyFormat(ohbf.Words(2))).Share(path))).AddString("a b c")
	require.True(t, keep(t, must(ohbf.Open(path, ohbf.Shared()))).ContainsString("B, C"))
	_, err := keyed[3].new(t, 100, 0.01).Share(path)
	require.ErrorIs(t, err, ohbf.ErrMismatch)
}

// Version 0.1.1 made this file, of one key.
func TestALiveFileOfFormat2NamesItsKeyFormatInItsMetadata(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.ohbf")
	require.NoError(t, os.WriteFile(path, must(os.ReadFile("testdata/keys/lower-live.ohbf")), 0o600))
	opened := keep(t, must(ohbf.Open(path, ohbf.Shared())))
	joined := keep(t, must(keyed[3].new(t, 10, 1e-6).Share(path)))
	joined.AddString("BOB@example.com")
	for _, f := range []*ohbf.Filter{opened, joined, keep(t, must(ohbf.Load(path)))} {
		require.Equal(t, ohbf.Lower, f.KeyFormat())
		require.Equal(t, 2, countPresent(f, ohbf.StringKeys([]string{"ANN@example.com", "Bob@Example.com"})))
	}
}
