// Command go measures what a filter of 1,000 keys costs in Go.
// bench/programs.py describes its arguments and its output.
//
// usage: small-go blocked|partitioned plain|concurrent FILE
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	capacity   = 1000
	rate       = 0.01
	population = 30_000
	samples    = 11
	sampleTime = 20 * time.Millisecond
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// awaitTurn lets this program alternate with another. Once the input ends, every turn is ours.
func awaitTurn() { _, _ = os.Stdin.Read(make([]byte, 1)) }

func report(metric string, value float64) {
	fmt.Printf("%s\t%g\n", metric, value)
	awaitTurn()
}

func residentBytes() int {
	var total, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &total, &resident))
	return resident * os.Getpagesize()
}

// overhead returns the resident bytes that each of many filters costs beyond its bits.
func overhead(create func() *ohbf.Filter) float64 {
	first, filters := create(), make([]*ohbf.Filter, population)
	before := residentBytes()
	for i := range filters {
		filters[i] = create()
	}
	each := float64(residentBytes()-before) / population
	for _, f := range filters {
		check(f.Close())
	}
	return each - float64(first.Bits().Size())
}

// timed returns the nanoseconds that it takes to get a filter and free it.
func timed(get func() (*ohbf.Filter, error)) float64 {
	start, count := time.Now(), 0
	for ; time.Since(start) < sampleTime; count += 10 {
		for range 10 {
			check(must(get()).Close())
		}
	}
	return float64(time.Since(start)) / float64(count)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: small-go blocked|partitioned plain|concurrent FILE")
	}
	var options []ohbf.Option
	if os.Args[1] == "blocked" {
		options = append(options, ohbf.WithLayout(ohbf.Blocked))
	}
	if os.Args[2] == "concurrent" {
		options = append(options, ohbf.Concurrent())
	}
	path, keys := os.Args[3], make([]uint64, capacity)
	for i := range keys {
		keys[i] = uint64(i)
	}
	empty := func() (*ohbf.Filter, error) { return ohbf.New(capacity, rate, options...) }
	filled := func() *ohbf.Filter {
		f := must(empty())
		f.AddMany(ohbf.Uint64Keys(keys))
		return f
	}

	awaitTurn()
	report("overhead", overhead(filled)) // first, while there is no freed memory to reuse
	check(filled().Save(path))
	saved := must(os.ReadFile(path))
	for range samples {
		report("make", timed(empty))
		report("load-bytes", timed(func() (*ohbf.Filter, error) { return ohbf.FromBytes(saved, options...) }))
		report("load-path", timed(func() (*ohbf.Filter, error) { return ohbf.Load(path, options...) }))
	}
}
