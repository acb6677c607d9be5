// Cliff shows that one hash is enough, and only while the sizes are coprime.
//
//	go run ./examples/cliff
//
// It fills a filter for 10,000 keys at 1% to half, full and double load, beside
// a classic filter of as many bits. Then it makes the partitions equal.
package main

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	capacity = 10_000
	probes   = 1_000_000
	k        = 7
)

type filter interface {
	AddString(key string)
	ContainsString(key string) bool
}

// plain is a Bloom filter with any rule for a key's bits, good or bad.
type plain struct {
	bits     []bool
	position func(hash xxh3.Uint128, i uint64) uint64
}

func (p plain) AddString(key string) {
	hash := xxh3.HashString128(key)
	for i := range uint64(k) {
		p.bits[p.position(hash, i)] = true
	}
}

func (p plain) ContainsString(key string) bool {
	hash := xxh3.HashString128(key)
	for i := range uint64(k) {
		if !p.bits[p.position(hash, i)] {
			return false
		}
	}
	return true
}

// doubleHashing is the classic filter: bit i is h1 + i*h2, in one array of m bits.
func doubleHashing(m uint64) plain {
	return plain{make([]bool, m), func(h xxh3.Uint128, i uint64) uint64 { return (h.Lo + i*h.Hi) % m }}
}

// equalPartitions is one hash over k partitions of one size. A key gets the same
// position in each, so together they know no more than one does.
func equalPartitions(size uint64) plain {
	return plain{make([]bool, k*size), func(h xxh3.Uint128, i uint64) uint64 { return i*size + h.Lo%size }}
}

// measure adds n keys, and returns the percentage of other keys reported present.
func measure(f filter, n int) float64 {
	for i := range n {
		f.AddString("key-" + strconv.Itoa(i))
	}
	present := 0
	for i := range probes {
		if f.ContainsString("other-" + strconv.Itoa(i)) {
			present++
		}
	}
	return 100 * float64(present) / probes
}

func main() {
	sizes := []uint64{13693, 13697, 13709, 13711, 13721, 13723, 13729}
	fmt.Println("False positives with one hash over", sizes)
	fmt.Println("  keys    theory  one hash  double hashing")
	for _, n := range []int{capacity / 2, capacity, capacity * 2} {
		f, err := ohbf.FromSizes(sizes, ohbf.WithHash(ohbf.XXH3))
		if err != nil {
			log.Fatal(err)
		}
		ours, classic := measure(f, n), measure(doubleHashing(f.BitCount()), n)
		fmt.Printf("%6d %8.3f%% %8.3f%% %14.3f%%\n", n, 100*f.ExpectedFPRate(), ours, classic)
	}

	const size = 13312
	fill := 1 - math.Pow(1-1.0/size, capacity)
	fmt.Printf("\nThe cliff: %d keys in %d partitions of %d bits\n", capacity, k, size)
	fmt.Printf("  if the positions were independent %5.1f%%\n", 100*math.Pow(fill, k))
	fmt.Printf("  one partition alone               %5.1f%%\n", 100*fill)
	fmt.Printf("  observed                          %5.1f%%\n", measure(equalPartitions(size), capacity))

	_, err := ohbf.FromSizes(slices.Repeat([]uint64{size}, k))
	fmt.Printf("\nFromSizes will not build it:\n  %v\n", err)
}
