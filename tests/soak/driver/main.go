//go:build linux

// The soak kills and stops processes while they write to shared files that are growing.
// Its arguments are the workers' commands.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

var kinds = map[string][]ohbf.Option{
	"plain":    {},
	"counting": {ohbf.Counting()},
	"expiring": {ohbf.WithTTL(roundsInTTL * time.Second), ohbf.ManualClock()},
}

// The lanes of a kind take these in turn.
var variants = [][]ohbf.Option{
	{ohbf.WithLayout(ohbf.Blocked)},
	{ohbf.Growing()},
	{},
	{ohbf.WithLayout(ohbf.Blocked), ohbf.Growing()},
}

// A score counts what has happened to the files of one kind.
type score struct {
	sync.Mutex
	files, kills, stops, waits, twice, keys int
	killsInGrowth                           int // of a worker with work left, in a round that added a stage
	longest                                 time.Duration
}

func (s *score) note(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
}

func (s *score) isBelow(kills int) (below bool) {
	s.note(func() { below = s.killsInGrowth < kills })
	return below
}

func main() {
	kills := flag.Int("kills", 1, "how many workers of each kind to kill while their file grows")
	lanes := flag.Int("lanes", 2, "how many files of each kind to work on at once, since a kill can stall one for a second")
	flag.Parse()
	dir := must(os.MkdirTemp("", "ohbf-soak"))
	var all sync.WaitGroup
	for kind, options := range kinds {
		all.Go(func() {
			var running sync.WaitGroup
			s := new(score)
			for i := range *lanes {
				l := lane{
					score: s, options: slices.Concat(options, variants[i%len(variants)]),
					path: filepath.Join(dir, kind+strconv.Itoa(i)), random: rand.New(rand.NewPCG(1, uint64(i))), pace: 200 * time.Microsecond,
				}
				for _, command := range flag.Args() {
					l.commands = append(l.commands, strings.Fields(command))
				}
				running.Go(func() { l.run(*kills) })
			}
			running.Wait()
			fmt.Printf("soak, %s: %d files, %d kills (%d at work while the file grew), %d stops, %d keys acknowledged and kept, "+
				"%d new twice after a stop, %d rounds of a second or more, the longest %.1f s\n",
				kind, s.files, s.kills, s.killsInGrowth, s.stops, s.keys, s.twice, s.waits, s.longest.Seconds())
		})
	}
	all.Wait()
	check(os.RemoveAll(dir))
}

func require(holds bool, format string, arguments ...any) {
	if !holds {
		log.Fatalf(format, arguments...)
	}
}

func check(err error) { require(err == nil, "%v", err) }

func must[T any](value T, err error) T {
	check(err)
	return value
}
