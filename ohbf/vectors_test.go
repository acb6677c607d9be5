package ohbf_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

// row has the fields of every kind of row in vectors.json.
type row struct {
	Target, Total, Capacity, Blocks, Seed uint64
	K, Added, Probes                      int
	Rate, Eq6, Predicted                  float64
	Sizes                                 []uint64
	Hash, Layout                          string
	Strict                                bool
	Stages                                []row
	BlocksPerKey                          uint64 `json:"blocks_per_key"`
	Bits                                  [][]uint64
	DigestBytes                           int    `json:"digest_bytes"`
	FalsePositives                        int    `json:"false_positives"`
	BitsSHA256                            string `json:"bits_sha256"`
}

type vectors struct {
	Partitions, Keys, Filled, Grown []row
	SeveralBlocks                   []row      `json:"several_blocks"`
	FromCapacity                    []row      `json:"from_capacity"`
	FromCapacityBlocked             []row      `json:"from_capacity_blocked"`
	BlockSizes                      [][]uint64 `json:"block_sizes"`
	KeysHex                         []string   `json:"keys_hex"`
	Hand                            struct {
		Sizes         []uint64
		Hashes        map[string]uint64
		Added         []string
		Positions     map[string][]uint64
		FalsePositive string `json:"false_positive"`
	} `json:"hand_example"`
}

func loadVectors(t *testing.T) (v vectors) {
	require.NoError(t, json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &v))
	for _, rows := range [][]row{v.Partitions, v.Keys, v.Filled, v.FromCapacity, v.FromCapacityBlocked, v.SeveralBlocks, v.Grown} {
		require.NotEmpty(t, rows)
	}
	return v
}

func (r row) hash() ohbf.Option {
	return ohbf.WithHash(map[string]ohbf.Hash{"blake2b": ohbf.BLAKE2b, "xxh3": ohbf.XXH3}[r.Hash])
}

func (r row) filter(t *testing.T) *ohbf.Filter {
	return keep(t, must(ohbf.FromSizes(r.Sizes, r.hash(), ohbf.WithSeed(r.Seed), ohbf.WithBlocks(r.Blocks))))
}

func TestVectorsPartitions(t *testing.T) {
	for _, r := range loadVectors(t).Partitions {
		sizes := must(ohbf.ChoosePartitions(r.Target, r.K))
		assert.Equal(t, r.Sizes, sizes)
		assert.Equal(t, r.Total, must(ohbf.FromSizes(sizes)).BitCount())
	}
}

func TestVectorsSizing(t *testing.T) {
	v := loadVectors(t)
	for _, r := range v.FromCapacity {
		plan := must(ohbf.Plan(r.Capacity, r.Rate))
		assert.Equal(t, r.Sizes, plan.Sizes)
		assert.Equal(t, r.DigestBytes, plan.DigestSize)
		assert.InEpsilon(t, r.Eq6, plan.Rate, 1e-9)
	}
	for _, r := range v.FromCapacityBlocked {
		plan := must(ohbf.Plan(r.Capacity, r.Rate, ohbf.WithLayout(ohbf.Blocked)))
		assert.Equal(t, r.Sizes, plan.Sizes)
		assert.Equal(t, v.BlockSizes[plan.K-1], plan.Sizes)
		assert.Equal(t, r.Blocks, plan.Blocks)
		assert.InEpsilon(t, r.Predicted, plan.Rate, 1e-9)
	}
}

func TestVectorsHandExample(t *testing.T) {
	hand := loadVectors(t).Hand
	f := must(ohbf.FromSizes(hand.Sizes, ohbf.WithHash(ohbf.External)))
	for name, hash := range hand.Hashes {
		assert.Equal(t, hand.Positions[name], f.PositionsHash(hash))
		assert.False(t, f.ContainsHash(hash))
	}
	for _, name := range hand.Added {
		f.AddHash(hand.Hashes[name])
	}
	assert.True(t, f.ContainsHash(hand.Hashes[hand.FalsePositive]))
}

func TestVectorsKeys(t *testing.T) {
	v := loadVectors(t)
	testkit.EachKernel(t, func(t *testing.T) {
		for _, r := range v.Keys {
			f := r.filter(t)
			var keys [][]byte
			for i, text := range v.KeysHex {
				key := must(hex.DecodeString(text))
				keys = append(keys, key)
				assert.Equal(t, r.Bits[i], bitIndexes(f, f.Block(key), f.Positions(key)))
			}
			f.AddMany(ohbf.ByteKeys(keys))
			for i, key := range keys {
				assert.True(t, f.Contains(key))
				for _, bit := range r.Bits[i] {
					assert.True(t, bitIsSet(f, bit))
				}
			}
			require.NoError(t, f.Close())
		}
	})
}

func TestVectorsFilled(t *testing.T) {
	v := loadVectors(t)
	if raceDetector { // one goroutine has no race to find, so the smallest will do
		v.Filled = v.Filled[len(v.Filled)-1:]
	}
	testkit.EachKernel(t, func(t *testing.T) {
		for _, r := range v.Filled {
			batch, single := r.filter(t), r.filter(t)
			added := numbered("key-", r.Added)
			batch.AddMany(ohbf.StringKeys(added))
			for _, key := range added {
				single.AddString(key)
			}
			assert.True(t, batch.Equal(single))
			assert.Equal(t, r.Added, countPresent(batch, ohbf.StringKeys(added)))
			assert.Equal(t, r.FalsePositives, countPresent(batch, ohbf.StringKeys(numbered("other-", r.Probes))))
			digest := sha256.New()
			must(io.Copy(digest, batch.Bits()))
			assert.Equal(t, r.BitsSHA256, fmt.Sprintf("%x", digest.Sum(nil)))
		}
	})
}

func TestVectorsSeveralBlocks(t *testing.T) {
	v := loadVectors(t)
	testkit.EachKernel(t, func(t *testing.T) {
		for _, r := range v.SeveralBlocks {
			options := []ohbf.Option{ohbf.WithLayout(ohbf.Blocked), r.hash()}
			plan, f := must(ohbf.Plan(r.Capacity, r.Rate, options...)), keep(t, must(ohbf.New(r.Capacity, r.Rate, options...)))
			assert.Equal(t, []any{r.Sizes, r.Blocks, r.BlocksPerKey}, []any{plan.Sizes, plan.Blocks, plan.BlocksPerKey})
			assert.InEpsilon(t, r.Predicted, plan.Rate, 1e-9)
			for i, bits := range r.Bits {
				key, want := must(hex.DecodeString(v.KeysHex[i])), make([]byte, plan.Bytes)
				for _, bit := range bits {
					want[bit/8] |= 1 << (bit % 8)
				}
				assert.Equal(t, bits[:plan.K], bitIndexes(f, f.Block(key), f.Positions(key)))
				for _, add := range []func(){func() { f.Add(key) }, func() { f.AddMany(ohbf.ByteKeys([][]byte{key})) }} {
					f.Clear()
					add()
					assert.True(t, bytes.Equal(want, must(io.ReadAll(f.Bits()))))
				}
			}
		}
	})
}

func TestVectorsGrown(t *testing.T) {
	v := loadVectors(t)
	testkit.EachKernel(t, func(t *testing.T) {
		for _, r := range v.Grown {
			layout := map[string]ohbf.Layout{"partitioned": ohbf.Partitioned, "blocked": ohbf.Blocked}[r.Layout]
			f := keep(t, must(ohbf.New(r.Capacity, r.Rate, r.hash(), ohbf.WithLayout(layout), map[bool]ohbf.Option{true: ohbf.Growing()}[r.Strict])))
			f.AddMany(ohbf.StringKeys(numbered("key-", r.Added)))
			var stages []row
			digest, saved := sha256.New(), format3(must(f.MarshalBinary()))
			for i, s := range saved.stages() {
				array := saved[s.arrayAt:s.arrayEnd]
				if i == 0 { // the only one that can have padding
					array = must(io.ReadAll(f.Bits()))
				}
				must(digest.Write(array))
				stages = append(stages, row{Sizes: s.sizes, Blocks: s.blocks, BlocksPerKey: s.arrays})
			}
			assert.Equal(t, r.Stages, stages)
			assert.Equal(t, r.FalsePositives, countPresent(f, ohbf.StringKeys(numbered("other-", r.Probes))))
			assert.Equal(t, r.BitsSHA256, fmt.Sprintf("%x", digest.Sum(nil)))
		}
	})
}
