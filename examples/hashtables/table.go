package main

import (
	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/fastmod"
	"github.com/ohbf/ohbf/ohbf"
)

// set is what a Bloom filter is not: exact, and able to forget.
type set interface {
	Add(key string)
	Contains(key string) bool
	Remove(key string)
}

// hash is a variable so that tests can make keys collide.
var hash = xxh3.HashString

// minSize is the size of an empty table.
const minSize = 11

// primeNear returns the prime nearest n, ready to divide by. A prime size lets
// every bit of the hash count, and makes every step reach every slot.
func primeNear(n int) *fastmod.Divisor {
	primes := must(ohbf.ChoosePartitions(uint64(max(n, minSize)), 1))
	return must(fastmod.New(primes[0]))
}

// must is for calls that fail only on sizes that no table reaches.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// goMap is Go's own table, as a set.
type goMap map[string]struct{}

func (m goMap) Add(key string)           { m[key] = struct{}{} }
func (m goMap) Remove(key string)        { delete(m, key) }
func (m goMap) Contains(key string) bool { _, ok := m[key]; return ok }
