package main

import (
	"runtime"
	"sync"

	classic "github.com/bits-and-blooms/bloom/v3"
)

func newClassic(n int) (*classic.BloomFilter, contender) {
	f := classic.NewWithEstimates(uint(n), rate)
	return f, contender{bits: fixedSize(uint64(f.Cap())), clear: func() { f.ClearAll() }, fill: fillByRegion(f)}
}

// fillByRegion sets the bits that Add would, one region of the array after
// another. On a large filter that is several times as fast, since Add misses
// the cache and the TLB for every bit.
func fillByRegion(f *classic.BloomFilter) func(*keys) {
	const regionBits = 8 << 20
	bits, words := uint64(f.Cap()), f.BitSet().Words()
	regions := int(bits/regionBits) + 1
	pending := [2][][]uint32{make([][]uint32, regions), make([][]uint32, regions)}
	return func(k *keys) {
		inHalves(k.len(), func(half, start, end int) {
			for i := start; i < end; i++ {
				for _, location := range classic.Locations(k.at(i), f.K()) {
					bit := location % bits
					list := &pending[half][bit/regionBits]
					*list = append(*list, uint32(bit%regionBits))
				}
			}
		})
		inHalves(regions, func(_, start, end int) {
			for region := start; region < end; region++ {
				part := words[region*(regionBits/64):]
				for _, lists := range pending {
					for _, bit := range lists[region] {
						part[bit/64] |= 1 << (bit % 64)
					}
					lists[region] = lists[region][:0]
				}
			}
		})
		runtime.GC() // Locations allocates, and the collector is otherwise off
	}
}

func classicLoop(n int) contender {
	f, c := newClassic(n)
	c.add = func(k *keys) {
		for i := range k.len() {
			f.Add(k.at(i))
		}
	}
	c.lookUp = func(k *keys, out []bool) {
		for i := range k.len() {
			out[i] = f.Test(k.at(i))
		}
	}
	return c
}

func classicWithMutex(n int) contender {
	f, c := newClassic(n)
	var lock sync.Mutex
	c.add = func(k *keys) {
		for i := range k.len() {
			lock.Lock()
			f.Add(k.at(i))
			lock.Unlock()
		}
	}
	return c
}
