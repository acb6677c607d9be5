package main

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"time"

	"golang.org/x/crypto/blake2b"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	keyCount = 1000
	keyBytes = 1000 // with a byte of salt it is still eight blocks of BLAKE2b
	rounds   = 7
)

// classic is a Bloom filter that makes a salted BLAKE2b call for each of its k bits.
type classic struct {
	bits   []byte
	k      int
	salted []byte // the salt, then the key
}

func (c *classic) position(salt int) uint64 {
	c.salted[0] = byte(salt)
	digest := blake2b.Sum256(c.salted)
	position, _ := bits.Mul64(binary.LittleEndian.Uint64(digest[:]), 8*uint64(len(c.bits)))
	return position
}

func (c *classic) Add(key []byte) {
	c.salted = append(append(c.salted[:0], 0), key...)
	for salt := range c.k {
		p := c.position(salt)
		c.bits[p/8] |= 1 << (p % 8)
	}
}

func (c *classic) Contains(key []byte) bool {
	c.salted = append(append(c.salted[:0], 0), key...)
	for salt := range c.k {
		if p := c.position(salt); c.bits[p/8]>>(p%8)&1 == 0 {
			return false
		}
	}
	return true
}

// againstKHashes gives both filters the same keys, bits and k, one call a key.
func againstKHashes() {
	ours := must(ohbf.New(keyCount, 0.01))
	defer ours.Close()
	theirs := &classic{bits: make([]byte, (ours.BitCount()+7)/8), k: len(ours.Sizes())}
	keys, random := make([][]byte, 2*keyCount), rand.NewChaCha8([32]byte{})
	for i := range keys {
		keys[i] = make([]byte, keyBytes)
		must(random.Read(keys[i]))
	}
	oursHas := func(key []byte) { ours.Contains(key) }
	theirsHas := func(key []byte) { theirs.Contains(key) }

	fmt.Printf("\n3. Go, 1 KB keys:     one hash   %d hashes\n", theirs.k)
	race("add", keys[:keyCount], ours.Add, theirs.Add)
	race("lookup, hit", keys[:keyCount], oursHas, theirsHas)
	race("lookup, miss", keys[keyCount:], oursHas, theirsHas)
}

// race runs the two in turn, and prints the best time of each.
func race(name string, keys [][]byte, ours, theirs func([]byte)) {
	best := [2]time.Duration{time.Hour, time.Hour}
	for range rounds {
		for i, call := range []func([]byte){ours, theirs} {
			start := time.Now()
			for _, key := range keys {
				call(key)
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	a, b := best[0].Seconds()*1e6/keyCount, best[1].Seconds()*1e6/keyCount
	fmt.Printf("   %-16s %7.2f us %7.2f us  %.1fx\n", name, a, b, b/a)
}
