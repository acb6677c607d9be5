package ohbf_test

import (
	"encoding/binary"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/sys/cpu"

	"github.com/ohbf/ohbf/ohbf"
)

const canShare = runtime.GOOS == "linux" && !cpu.IsBigEndian

func integerBytes(key uint64) []byte { return binary.LittleEndian.AppendUint64(nil, key) }

// chainHash is the one hash that the stages of a growing filter share.
func chainHash(hash ohbf.Hash) func(key uint64) []uint64 {
	return func(key uint64) (lanes []uint64) {
		if hash == ohbf.XXH3 {
			return []uint64{xxh3.Hash(integerBytes(key))}
		}
		digest := blake2b.Sum512(integerBytes(key))
		for lane := range slices.Chunk(digest[:], 8) {
			lanes = append(lanes, binary.LittleEndian.Uint64(lane))
		}
		return lanes
	}
}

// A kind is a name, and the options that make it.
type kind struct {
	ohbf.Kind
	options []ohbf.Option
}

var kinds = []kind{
	{ohbf.KindPlain, nil},
	{ohbf.KindCounting, []ohbf.Option{ohbf.Counting()}},
	{ohbf.KindExpiring, []ohbf.Option{ohbf.WithTTL(time.Hour), ohbf.ManualClock()}},
	{ohbf.KindGrowing, []ohbf.Option{ohbf.Growing()}},
}

// eachKind runs test for each kind in each layout. It is given a way to make the filter.
func eachKind(t *testing.T, test func(t *testing.T, k ohbf.Kind, create func(capacity uint64, rate float64, more ...ohbf.Option) *ohbf.Filter)) {
	for _, k := range kinds {
		for _, c := range []config{keyed[0], keyed[3]} {
			t.Run(k.String()+"/"+c.String(), func(t *testing.T) {
				test(t, k.Kind, func(capacity uint64, rate float64, more ...ohbf.Option) *ohbf.Filter {
					return c.new(t, capacity, rate, slices.Concat(k.options, more)...)
				})
			})
		}
	}
}
