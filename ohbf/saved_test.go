package ohbf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func requireSavedAgrees(t *testing.T, f *ohbf.Filter, data []byte) {
	for i := range uint64(600) {
		key := integerBytes(7 * i)
		require.Equal(t, f.Contains(key), must(ohbf.ContainsSaved(data, key)))
	}
}

func TestContainsSavedAgreesWithTheFilter(t *testing.T) {
	eachKind(t, func(t *testing.T, k ohbf.Kind, create func(uint64, float64, ...ohbf.Option) *ohbf.Filter) {
		for _, rate := range []float64{0.05, 1e-8} {
			f := create(1000, rate, ohbf.WithSeed(3), ohbf.WithMetadata([]byte("mine")))
			for _, keys := range []int{500, 3000} {
				f.AddMany(integersFrom(0, keys))
				data, key := testkit.Guarded(t, must(f.MarshalBinary())), []byte("key")
				requireSavedAgrees(t, f, data)
				if k != ohbf.KindExpiring && !relaxed.RaceDetector {
					assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = ohbf.ContainsSaved(data, key) }))
				}
			}
		}
	})
}

func TestContainsSavedReadsOldFormats(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/v[12]/*.ohbf")) {
		data := must(os.ReadFile(path))
		if f, err := ohbf.FromBytes(data); err == nil {
			requireSavedAgrees(t, f, data)
		} else {
			assert.ErrorIs(t, errorOf(ohbf.ContainsSaved(data, nil)), ohbf.ErrExternalHash)
		}
	}
}

// The bytes lie against a guard page, so a read past them would be a fault.
func TestContainsSavedIsSafeOnDamagedBytes(t *testing.T) {
	f := must(ohbf.New(100, 0.01, ohbf.WithLayout(ohbf.Blocked)))
	f.AddString("key")
	whole, key := must(f.MarshalBinary()), []byte("key")
	data := testkit.Guarded(t, whole)
	for cut := range len(whole) {
		copy(data[len(data)-cut:], whole)
		present, err := ohbf.ContainsSaved(data[len(data)-cut:], key)
		require.True(t, present)
		require.ErrorIs(t, err, ohbf.ErrCorrupt)
	}
	copy(data, whole)
	const seed, header = 24, 256
	for bit := range 8 * header {
		data[bit/8] ^= 1 << (bit % 8)
		present, _ := ohbf.ContainsSaved(data, key)
		require.True(t, present || bit/64 == seed/8, "only the seed cannot be checked, and this is bit %d", bit)
		data[bit/8] ^= 1 << (bit % 8)
	}
}
