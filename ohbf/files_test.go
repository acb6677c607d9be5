package ohbf_test

import (
	"bytes"
	"encoding/gob"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

// trickle takes three bytes a call, and fails once it holds limit.
type trickle struct {
	data  []byte
	limit int
}

func (w *trickle) Write(p []byte) (int, error) {
	if len(w.data) >= w.limit {
		return 0, io.ErrClosedPipe
	}
	n := min(len(p), 3)
	w.data = append(w.data, p[:n]...)
	return n, nil
}

func TestStreamsOfAFewBytesAtATime(t *testing.T) {
	large, small := keyed[3].new(t, 500_000, 0.01), holding(t, keyed[0], 0, 100)
	large.AddMany(ohbf.Uint64Keys(sequence(0, 100_000)))
	w := &trickle{limit: 1 << 30}
	assert.EqualValues(t, large.SavedSize(), must(large.WriteTo(w)))
	must(small.WriteTo(w))

	r := iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(w.data)))
	var first ohbf.Filter
	assert.EqualValues(t, large.SavedSize(), must(first.ReadFrom(r)))
	assert.True(t, first.Equal(large))
	assert.True(t, must(ohbf.Read(r)).Equal(small))
	assert.ErrorIs(t, errorOf(ohbf.Read(r)), io.EOF)

	assert.ErrorIs(t, errorOf(large.WriteTo(&trickle{limit: 1000})), io.ErrClosedPipe)
	err := errorOf(first.ReadFrom(io.MultiReader(bytes.NewReader(w.data[:400_000]), iotest.ErrReader(io.ErrClosedPipe))))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	assert.NotErrorIs(t, err, ohbf.ErrCorrupt)
	assert.NotErrorIs(t, errorOf(ohbf.Read(bytes.NewReader(w.data[:128]))), io.EOF)
	assert.True(t, first.Equal(large), "a failed read changes nothing")
}

func TestGob(t *testing.T) {
	type message struct{ Seen *ohbf.Filter }
	sent, received := message{holding(t, keyed[0], 0, 100)}, message{}
	var wire bytes.Buffer
	require.NoError(t, gob.NewEncoder(&wire).Encode(sent))
	require.NoError(t, gob.NewDecoder(&wire).Decode(&received))
	assert.True(t, received.Seen.Equal(sent.Seen))
}

func TestOpenNeverChangesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "filter")
	require.NoError(t, holding(t, keyed[3], 0, 100).Save(path))
	require.NoError(t, os.Chmod(path, 0o444))
	before := must(os.ReadFile(path))

	f, bystander := must(ohbf.Open(path)), must(ohbf.Open(path))
	f.AddMany(ohbf.Uint64Keys(sequence(100, 900)))
	assert.True(t, f.Equal(holding(t, keyed[3], 0, 1000)))
	assert.Equal(t, before, must(os.ReadFile(path)))

	require.NoError(t, f.Save(path), "saving over a mapped file is safe")
	assert.Equal(t, before, must(bystander.MarshalBinary()))
	assert.EqualValues(t, 1000, must(ohbf.Load(path)).Len())
}

func TestFileErrorsNameThePath(t *testing.T) {
	dir := t.TempDir()
	f, missing, junk := holding(t, keyed[0], 0, 1), filepath.Join(dir, "no", "such"), filepath.Join(dir, "junk")
	for _, err := range []error{f.Save(missing), errorOf(ohbf.Load(missing)), errorOf(ohbf.Open(missing))} {
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.ErrorContains(t, err, missing)
	}
	require.NoError(t, os.Mkdir(junk, 0o755))
	for _, err := range []error{f.Save(junk), errorOf(ohbf.Load(junk)), errorOf(ohbf.Open(junk))} {
		assert.ErrorContains(t, err, junk)
	}
	assert.Len(t, must(os.ReadDir(dir)), 1, "no temporary file is left")
}
