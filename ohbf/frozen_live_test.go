package ohbf_test

import (
	"os"
	"path/filepath"
	"slices"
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

func openCopy(t *testing.T, data []byte) (f *ohbf.Filter, path string) {
	if !canShare {
		t.Skip("this system has no shared files")
	}
	path = filepath.Join(t.TempDir(), "live")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return keep(t, must(ohbf.Open(path, ohbf.Shared()))), path
}

func TestALiveFileOfFormat2SaysWhenItIsFull(t *testing.T) {
	eachSpecimen(t, func(t *testing.T, s specimen) {
		data := must(os.ReadFile("testdata/live/" + s.String() + ".ohbf"))
		f, path := openCopy(t, data)
		added := 0
		for ; f.Err() == nil; added++ {
			require.Less(t, added, 5000)
			f.AddUint64(10_000 + uint64(added))
		}
		assert.ErrorIs(t, f.Err(), ohbf.ErrCannotGrow)
		assert.ErrorContains(t, f.Err(), "share that filter under a new name")
		assert.Less(t, f.CurrentFPRate(), 0.02, "it says so before its rate has suffered")

		after := documented(must(os.ReadFile(path)))
		assert.Len(t, after, len(data))
		after.requireAgreement(t, f)

		moved := keep(t, must(keep(t, must(ohbf.Load(path))).Share(path+".new")))
		moved.AddMany(integersFrom(20_000, 5000))
		assert.NoError(t, moved.Err())
		assert.Equal(t, added+len(s.keys()), countPresent(moved, integersFrom(10_000, added))+countPresent(moved, ohbf.Uint64Keys(s.keys())))
	})
}

// The test plays a program of that release, which adds the frozen file's second stage.
func TestALiveFileOfFormat2IsFollowedAsItGrows(t *testing.T) {
	for _, s := range specimens()[6:] {
		whole := documented(must(os.ReadFile("testdata/live/" + s.String() + ".ohbf")))
		before := slices.Clone(whole[:len(whole)-len(whole.stages()[1])])
		before.setWord(whole.stateAt(), 1)
		f, path := openCopy(t, before)
		require.Less(t, countPresent(f, ohbf.Uint64Keys(s.keys())), len(s.keys()))

		file := must(os.OpenFile(path, os.O_WRONLY, 0))
		must(file.WriteAt(whole[len(before):], int64(len(before))))
		must(file.WriteAt([]byte{2}, int64(whole.stateAt())))
		require.NoError(t, file.Close())
		assert.Equal(t, len(s.keys()), countPresent(f, ohbf.Uint64Keys(s.keys())))

		f.AddMany(integersFrom(10_000, 100))
		after := documented(must(os.ReadFile(path)))
		held := func(d documented) uint64 { return d.stages()[1].word(d.stages()[1].arrayEnd() + 8) }
		assert.InDelta(t, held(whole)+100, held(after), 2, "that program sees how full the stage is")
		assert.NoError(t, f.Err())
	}
}
