//go:build linux

// The soak kills and stops processes while they write to one shared file of each kind.
// Its arguments are the workers' commands.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	ordersInRound = 12
	roundsInTTL   = 40 // a round is one second on the expiring filter's clock
	stopEvery     = 6  // rounds
)

// A soak is the work on one file. In each round all the workers get the same common keys,
// and one of them is killed or stopped.
type soak struct {
	filter   *ohbf.Filter
	path     string
	commands []string
	workers  []*worker
	random   *rand.Rand
	window   time.Duration // the signal comes at a random moment within it
	acked    [][]uint64    // the keys of each round

	kills, killsAtWork, stops, waits, fresh, twice, keys int
	longest                                              time.Duration
}

func main() {
	kills := flag.Int("kills", 24, "how many workers to kill, over all the kinds")
	flag.Parse()
	dir, capacity := must(os.MkdirTemp("", "ohbf-soak")), uint64(*kills+100)*5000
	blocked := ohbf.WithLayout(ohbf.Blocked)
	filters := []*ohbf.Filter{
		must(ohbf.New(capacity, 1e-4, blocked)),
		must(ohbf.New(capacity, 1e-4, ohbf.Counting())),
		must(ohbf.New(roundsInTTL*20_000, 1e-4, blocked, ohbf.WithTTL(roundsInTTL*time.Second), ohbf.ManualClock())),
		must(ohbf.New(1000, 1e-4, blocked, ohbf.Growing())),
	}
	var running sync.WaitGroup
	for i, f := range filters {
		path := filepath.Join(dir, f.Kind().String())
		s := soak{filter: must(f.Share(path)), path: path, commands: flag.Args(), random: rand.New(rand.NewPCG(1, uint64(i))), window: 2 * time.Millisecond}
		running.Go(func() { s.run(*kills / len(filters)) })
	}
	running.Wait()
	check(os.RemoveAll(dir))
}

func (s *soak) run(kills int) {
	for _, command := range s.commands {
		s.workers = append(s.workers, startWorker(strings.Fields(command), s.path))
	}
	for round := 0; s.kills < kills; round++ {
		if s.filter.Kind() == ohbf.KindExpiring {
			check(s.filter.Advance(time.Unix(int64(round), 0)))
		}
		s.play(round)
		s.requireKeys(s.filter, round)
		s.requireKeys(s.filter, max(0, round-roundsInTTL))
	}
	for _, w := range s.workers {
		check(w.orders.Close())
		check(w.process.Wait())
	}
	check(s.filter.Save(s.path + ".sealed"))
	sealed := must(ohbf.Load(s.path + ".sealed"))
	for round := range s.acked {
		if s.filter.Kind() != ohbf.KindExpiring || round+roundsInTTL >= len(s.acked) {
			s.requireKeys(sealed, round)
		}
	}
	require(s.fresh > len(s.acked)*ordersInRound*commonKeys*8/10, "%s: only %d keys were new", s.path, s.fresh)
	fmt.Printf("soak, %v: %d kills (%d with work left), %d stops, %d keys acknowledged and kept, %d new twice after a stop, %d rounds of a second or more, the longest %.1f s\n",
		s.filter.Kind(), s.kills, s.killsAtWork, s.stops, s.keys, s.twice, s.waits, s.longest.Seconds())
}

func firstCommon(round, order int) uint64 { return uint64(1+round*ordersInRound+order) * commonKeys }

func firstOwn(round, order, worker int) uint64 {
	return uint64(worker+1)<<48 + firstCommon(round, order)
}

func (s *soak) play(round int) {
	victim, stopping := s.random.IntN(len(s.workers)), round%stopEvery == stopEvery-1
	start, replies := time.Now(), make([][]byte, len(s.workers))
	for order := range ordersInRound {
		for i, w := range s.workers {
			w.order(firstCommon(round, order), firstOwn(round, order, i))
		}
	}
	time.Sleep(time.Duration(s.random.Int64N(int64(s.window))))
	s.workers[victim].signal(map[bool]syscall.Signal{true: syscall.SIGSTOP, false: syscall.SIGKILL}[stopping])
	for i, w := range s.workers {
		if i != victim { // the others must finish without it
			replies[i] = w.mustCollect(ordersInRound)
		}
	}
	took := time.Since(start)
	if s.longest = max(s.longest, took); took >= time.Second {
		s.waits++
	}
	frozen := -1
	if stopping {
		s.stops++
		s.workers[victim].signal(syscall.SIGCONT)
		if replies[victim] = s.workers[victim].mustCollect(ordersInRound); took >= time.Second {
			frozen = victim
		}
	} else {
		replies[victim] = s.replace(victim)
	}
	s.record(round, replies, frozen)
}

// replace starts a worker in the place of a killed one, and returns that one's replies. It
// adjusts the window so that most signals come before the work is done.
func (s *soak) replace(victim int) []byte {
	replies := s.workers[victim].collect(ordersInRound)
	if s.kills++; len(replies) < ordersInRound*commonKeys {
		s.killsAtWork++
		s.window += s.window / 20
	} else {
		s.window -= s.window / 5
	}
	s.workers[victim].bury()
	s.workers[victim] = startWorker(strings.Fields(s.commands[victim]), s.path)
	return replies
}

// record notes the acknowledged keys, and requires that each was new at most once. A worker
// that was frozen long enough to lose its lock may report one key as new a second time.
func (s *soak) record(round int, replies [][]byte, frozen int) {
	var acked []uint64
	for key := range ordersInRound * commonKeys {
		times := 0
		for i, reply := range replies {
			if key < len(reply) && reply[key] == 0 {
				times++
			}
			if key < len(reply) && key%commonKeys < ownKeys {
				acked = append(acked, firstOwn(round, 0, i)+uint64(key))
			}
		}
		if times == 2 && frozen >= 0 && replies[frozen][key] == 0 {
			times, frozen = 1, -1
			s.twice++
		}
		require(times <= 1, "%s: key %d of round %d was new %d times", s.path, key, round, times)
		s.fresh += times
		if times == 1 || s.filter.Kind() != ohbf.KindExpiring { // a false positive is not stamped, and may expire early
			acked = append(acked, firstCommon(round, 0)+uint64(key))
		}
	}
	s.acked, s.keys = append(s.acked, acked), s.keys+len(acked)
}

func (s *soak) requireKeys(f *ohbf.Filter, round int) {
	present := make([]bool, len(s.acked[round]))
	f.ContainsMany(ohbf.Uint64Keys(s.acked[round]), present)
	check(f.Err())
	for i, found := range present {
		if !found {
			log.Fatalf("%s has lost key %d of round %d", s.path, s.acked[round][i], round)
		}
	}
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
