// Hashtables shows when an exact set is the better tool.
//
//	go run ./examples/hashtables [FILE]
//
// It adds half of the file's distinct lines, or of a million made-up keys, to
// four textbook hash tables, Go's map and two filters, and looks up both halves.
// A table is never wrong and can remove keys, but it must keep every key. Choose
// one when that fits in memory, or when a false positive cannot be put right.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/ohbf/ohbf/examples/internal/lines"
	"github.com/ohbf/ohbf/ohbf"
)

var tables = []struct {
	name string
	make func() set
}{
	{"chaining", func() set { return newChained() }},
	{"linear probing", func() set { return newOpen(linear) }},
	{"quadratic probing", func() set { return newOpen(quadratic) }},
	{"double hashing", func() set { return newOpen(double) }},
	{"Go's map", func() set { return goMap{} }},
}

func main() {
	log.SetFlags(0)
	keys, err := readKeys(os.Args[1:])
	if err == nil {
		err = compare(os.Stdout, keys)
	}
	if err != nil {
		log.Fatal("hashtables: ", err)
	}
}

func readKeys(args []string) ([]string, error) {
	switch len(args) {
	case 0:
		keys := make([]string, 1_000_000)
		for i := range keys {
			keys[i] = "https://example.com/page/" + strconv.Itoa(i)
		}
		return keys, nil
	case 1:
		return lines.Distinct(args[0])
	}
	return nil, errors.New("usage: hashtables [FILE]")
}

func compare(w io.Writer, keys []string) error {
	added, others := keys[:(len(keys)+1)/2], keys[(len(keys)+1)/2:]
	row := func(name string, add func(string), contains func(string) bool, size func() float64) {
		addTime, _ := each(added, func(key string) bool { add(key); return true })
		hitTime, hits := each(added, contains)
		missTime, wrong := each(others, contains)
		fmt.Fprintf(w, "%-20s %7.0f %7.0f %7.0f %12.1f %5d %16d\n", name, addTime, hitTime, missTime,
			size()/float64(len(added)), len(added)-hits, wrong)
	}
	fmt.Fprintf(w, "%d keys added one at a time, and %d others looked up.\n", len(added), len(others))
	fmt.Fprint(w, "Tables grow as they go, and their bytes include the keys. Filters are sized first.\n\n")
	fmt.Fprintln(w, "                      add ns  hit ns miss ns  bytes a key  lost  false positives")

	keyBytes := 0.0
	for _, key := range added {
		keyBytes += float64(len(key))
	}
	for _, table := range tables {
		before := heapBytes()
		t := table.make()
		row(table.name, t.Add, t.Contains, func() float64 { return max(0, heapBytes()-before) + keyBytes })
		runtime.KeepAlive(t)
	}
	for _, layout := range []ohbf.Layout{ohbf.Partitioned, ohbf.Blocked} {
		f, err := ohbf.New(uint64(len(added)), 0.01, ohbf.WithLayout(layout), ohbf.WithHash(ohbf.XXH3))
		if err != nil {
			return err
		}
		row(fmt.Sprintf("ohbf %v", layout), f.AddString, f.ContainsString,
			func() float64 { return float64(f.BitCount()) / 8 })
	}
	return nil
}

// each calls f on every key. It returns the nanoseconds a key, and how many gave true.
func each(keys []string, f func(string) bool) (nanoseconds float64, count int) {
	start := time.Now()
	for _, key := range keys {
		if f(key) {
			count++
		}
	}
	return float64(time.Since(start)) / float64(max(1, len(keys))), count
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
