package ohbf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// The files in testdata/live are the specimens as shared files. They are never rewritten.
func TestFrozenLiveFiles(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		path := filepath.Join(t.TempDir(), "live")
		require.NoError(t, os.WriteFile(path, must(os.ReadFile("testdata/live/"+s.String()+".ohbf")), 0o600))
		f, err := ohbf.Open(path, ohbf.Shared())
		if !canShare {
			require.ErrorIs(t, err, ohbf.ErrUnsupported)
			return
		}
		require.NoError(t, err)
		assert.Equal(t, must(keep(t, must(ohbf.Load(s.path()))).MarshalBinary()), must(keep(t, must(ohbf.Load(path))).MarshalBinary()))
		documented(must(os.ReadFile(path))).requireAgreement(t, f)
		assert.Equal(t, len(s.keys()), countPresent(keep(t, f), ohbf.Uint64Keys(s.keys())))
		assert.False(t, f.TestAndAddString("a later release's key"))
		assert.True(t, keep(t, must(ohbf.Load(path))).ContainsString("a later release's key"))
	})
}
