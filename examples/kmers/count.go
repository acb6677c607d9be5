package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ohbf/ohbf/ohbf"
)

// count prints each k-mer that occurs more than once, with its exact count.
// The filter's false positives cost room in the table, and never change a count.
func count(out io.Writer, paths []string, k int, distinct uint64) (summary string, err error) {
	if k < 1 || k > maxK {
		return "", fmt.Errorf("-k is %d, and must be from 1 to %d", k, maxK)
	}
	if err := rereadable(paths...); err != nil {
		return "", err
	}
	if distinct == 0 { // at worst, every k-mer is distinct
		if err := eachKmer(paths, k, func(batch []uint64) { distinct += uint64(len(batch)) }); err != nil {
			return "", err
		}
	}
	filter, err := ohbf.New(max(distinct, 1), 0.01, ohbf.WithLayout(ohbf.Blocked))
	if err != nil {
		return "", err
	}
	defer filter.Close()

	// A k-mer gets into the table only when the filter has seen it before.
	table := map[uint64]uint64{}
	seen := make([]bool, batchSize)
	err = eachKmer(paths, k, func(batch []uint64) {
		filter.TestAndAddMany(ohbf.Uint64Keys(batch), seen)
		for i, kmer := range batch {
			if seen[i] {
				table[kmer] = 0
			}
		}
	})
	if err != nil {
		return "", err
	}

	// Counting in that pass would give a false positive one too many, so count in another.
	var total uint64
	err = eachKmer(paths, k, func(batch []uint64) {
		total += uint64(len(batch))
		for _, kmer := range batch {
			if n, ok := table[kmer]; ok {
				table[kmer] = n + 1
			}
		}
	})
	if err != nil {
		return "", err
	}
	if total == 0 {
		return "", fmt.Errorf("the input has no record with %d bases in a row", k)
	}

	entries, singletons := len(table), total
	maps.DeleteFunc(table, func(_, n uint64) bool { return n < 2 })
	for _, kmer := range slices.Sorted(maps.Keys(table)) {
		singletons -= table[kmer]
		if _, err := fmt.Fprintf(out, "%s\t%d\n", spell(kmer, k), table[kmer]); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%d %d-mers: %d distinct ones repeat, and %d occur once.\n"+
		"A filter of %d bytes kept all but %d of those out of the table.",
		total, k, len(table), singletons, filter.BitCount()/8, entries-len(table)), nil
}
