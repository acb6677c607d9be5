package hashing

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/relaxed"
)

// These calls name each type, so the compiler sees into them. Were a method to
// keep an argument, the argument would move to the heap.
func TestHashersKeepNothing(t *testing.T) {
	xxhs, blakes := newXXHHasher(8, 1).(*xxhHasher), newBlakeHasher(8, 1).(*blakeHasher)
	allocations := testing.AllocsPerRun(10, func() {
		var key [16]byte
		var room Digest
		var hashes [1]uint64
		batch := keys.Batch{Kind: keys.Slices, N: 1, Slices: [][]byte{key[:]}, Words: room[:], Width: 1}
		xxhs.Sum(&room, key[:])
		blakes.Sum(&room, key[:])
		xxhs.SumRun(hashes[:], &batch, 0, 1)
		blakes.SumRun(hashes[:], &batch, 0, 1)
		externalHasher{}.SumRun(hashes[:], &batch, 0, 1)
	})
	if !relaxed.RaceDetector { // the detector makes sync.Pool drop items
		assert.Zero(t, allocations)
	}
}

func TestFiltersShareTheirHashers(t *testing.T) {
	for _, h := range []Hash{BLAKE2b, XXH3} {
		assert.True(t, h.New(8, 1) == h.New(8, 1) && h.New(8, 1) != h.New(8, 2), h)
	}
}
