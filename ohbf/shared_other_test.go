//go:build !linux

package ohbf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/ohbf"
)

func assertNeedsLinux(t *testing.T, err error) {
	t.Helper()
	assert.ErrorIs(t, err, ohbf.ErrUnsupported)
	assert.ErrorContains(t, err, "shared files need Linux")
}

func TestSharingIsRefused(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		dir := t.TempDir()
		assertNeedsLinux(t, errorOf(s.build(t).Share(filepath.Join(dir, "live"))))
		assert.Empty(t, must(os.ReadDir(dir)))
		assertNeedsLinux(t, errorOf(ohbf.Open(s.path(), ohbf.Shared())))
	})
}

func TestALiveFileFromLinuxIsRefused(t *testing.T) {
	const path = "testdata/live/plain-blocked.ohbf"
	assertNeedsLinux(t, errorOf(ohbf.Load(path)))
	assertNeedsLinux(t, errorOf(ohbf.Open(path)))
	assertNeedsLinux(t, errorOf(ohbf.Inspect(path)))
}
