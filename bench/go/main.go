// Command go times ohbf beside a Go peer. bench/programs.py describes its
// arguments, its schedule and its output. Its random keys have 16 bytes.
//
// usage: go CONTEST KEYS SLICE both|ours [TEXT]
package main

import (
	"log"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/ohbf/ohbf/ohbf"
)

const rate = 0.01

// A maker makes a contender with room for n keys.
type maker func(n int) contender

// A contest is two ways of doing one job.
type contest struct{ ours, peer maker }

var (
	blocked    = ohbf.WithLayout(ohbf.Blocked)
	concurrent = ohbf.Concurrent()
)

var contests = map[string]contest{
	"single":         {singles(blocked), parquetLoop},
	"single-hash16":  {singles(blocked), parquetHash16Loop},
	"batch":          {batches(contiguous, blocked), parquetLoop},
	"batch-slices":   {batches(listed, blocked), parquetLoop},
	"batch-bulk":     {batches(contiguous, blocked), parquetBulk},
	"default":        {batches(contiguous), classicLoop},
	"default-single": {singles(), classicLoop},
	"concurrent":     {twoWriters(singles(blocked, concurrent)), twoWriters(classicWithMutex)},
	"writers":        {twoWriters(batches(contiguous, blocked, concurrent)), batches(contiguous, blocked, concurrent)},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 5 {
		log.Fatal("usage: go CONTEST KEYS SLICE both|ours [TEXT]")
	}
	chosen, known := contests[os.Args[1]]
	if !known {
		log.Fatalf("there is no contest named %q", os.Args[1])
	}
	debug.SetGCPercent(-1) // so that no collection runs in the middle of a sample
	n, slice := must(strconv.Atoi(os.Args[2])), must(strconv.Atoi(os.Args[3]))
	s := schedule{n: n, slice: slice, keys: randomKeys(slice), sides: []contender{chosen.ours(n)}}
	if os.Args[4] == "both" {
		s.sides = append(s.sides, chosen.peer(n))
	}
	if len(os.Args) > 5 {
		s.keys = textKeys(os.Args[5], 2*n)
	}
	s.run()
}
