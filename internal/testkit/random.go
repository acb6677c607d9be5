package testkit

import (
	"math/big"
	"math/rand/v2"
	"slices"
)

// Random returns a generator that gives the same values in every run.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// Words returns n random words.
func Words(r *rand.Rand, n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = r.Uint64()
	}
	return words
}

// Bytes returns n random bytes.
func Bytes(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

// BigMod is the remainder of a value given as lanes, by math/big.
func BigMod(lanes []uint64, m uint64) uint64 {
	x := new(big.Int)
	for _, lane := range slices.Backward(lanes) {
		x.Lsh(x, 64).Or(x, new(big.Int).SetUint64(lane))
	}
	return x.Mod(x, new(big.Int).SetUint64(m)).Uint64()
}
