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
	"strings"

	"github.com/ohbf/ohbf/ohbf"
)

const rate = 0.01

// A maker makes a contender with room for n keys.
type maker func(n int) contender

// A contest is two ways of doing one job.
type contest struct{ ours, peer maker }

var (
	blocked  = ohbf.WithLayout(ohbf.Blocked)
	counting = ohbf.Counting()
)

var contests = map[string]contest{
	"single":          {singles(blocked), parquetLoop},
	"single-alone":    {addsOnly(singles(blocked, singleWriter)), parquetLoop},
	"single-default":  {singles(), classicLoop},
	"single-counting": {singles(blocked, counting), boomCounting},
	"single-grown":    {grown(singles(blocked)), boomScalable},
	"batch":           {batches(blocked), parquetBulk},
	"batch-loop":      {batches(blocked), parquetLoop},
	"batch-default":   {batches(), classicLoop},
	"batch-counting":  {batches(blocked, counting), boomCounting},
	"batch-expiring":  {expiringBatches, batches(blocked, counting)},
	"batch-grown":     {grown(batches(blocked)), batches(blocked)},
	"turn":            {addsOnly(singles(blocked)), singles(blocked, singleWriter)},
	"two-writers":     {twoWriters(singles(blocked)), twoWriters(classicWithMutex)},
	"concurrent":      {twoWriters(singles(blocked, ohbf.Concurrent())), twoWriters(classicWithMutex)},
	"threads":         {batches(blocked, ohbf.WithThreads(2)), batches(blocked)},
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
	withPeer := os.Args[4] == "both"
	if !withPeer && strings.HasPrefix(os.Args[1], "single") {
		always = append(always, singleWriter)
	}
	s := schedule{n: n, slice: slice, keys: randomKeys(slice), sides: []contender{chosen.ours(n)}}
	if withPeer {
		s.sides = append(s.sides, chosen.peer(n))
	}
	if len(os.Args) > 5 {
		s.keys = textKeys(os.Args[5], 2*n)
	}
	s.run()
}
