//go:build linux

package main

import (
	"log"
	"math/rand/v2"
	"os"
	"syscall"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	mostOrders  = 16
	roundsInTTL = 2 // a round is one second on the expiring filter's clock
	stopEvery   = 7 // rounds
)

// ordersInRound is the life of a file. Stages double, so the work does too, and each of the first
// rounds adds a stage. In the last ones an expiring filter's early stages die.
var ordersInRound = []int{4, 4, 8, mostOrders, mostOrders, mostOrders}

// A lane is a set of workers, and the files that they fill one after another. In each round
// they all get the same common keys, and one of them is killed or stopped.
type lane struct {
	score    *score
	options  []ohbf.Option
	path     string
	commands [][]string
	workers  []*worker
	random   *rand.Rand
	pace     time.Duration // the signal comes at a random moment within this much for each order
	rounds   int

	filter *ohbf.Filter
	acked  [][]uint64 // the keys of each round on this file
}

func (l *lane) run(kills int) {
	for l.fillFile(); l.score.isBelow(kills); {
		l.fillFile()
	}
	for _, w := range l.workers {
		check(w.orders.Close())
		check(w.process.Wait())
	}
}

func (l *lane) fillFile() {
	l.filter, l.acked = must(must(ohbf.New(1000, 1e-4, l.options...)).Share(l.path)), nil
	defer l.filter.Close()
	for _, w := range l.workers {
		w.attach()
	}
	for _, command := range l.commands[len(l.workers):] {
		l.workers = append(l.workers, startWorker(command, l.path))
	}
	expires := l.filter.Kind() == ohbf.KindExpiring
	for round := range ordersInRound {
		if expires {
			check(l.filter.Advance(time.Unix(int64(round), 0)))
		}
		l.play(round)
		l.requireKeys(l.filter, round)
		l.requireKeys(l.filter, max(0, round-roundsInTTL))
	}
	check(l.filter.Save(l.path + ".sealed"))
	for _, f := range []*ohbf.Filter{must(ohbf.Load(l.path + ".sealed")), must(ohbf.Open(l.path, ohbf.Shared()))} {
		for round := range l.acked {
			if !expires || round+roundsInTTL+1 >= len(l.acked) {
				l.requireKeys(f, round)
			}
		}
		f.Close()
	}
	check(os.Remove(l.path))
	l.score.note(func() { l.score.files++ })
}

func firstCommon(round, order int) uint64 { return uint64(1+round*mostOrders+order) * commonKeys }

func firstOwn(round, order, worker int) uint64 {
	return uint64(worker+1)<<48 + firstCommon(round, order)
}

func (l *lane) play(round int) {
	l.rounds++
	orders, stages := ordersInRound[round], l.filter.Stages()
	victim, stopping := l.random.IntN(len(l.workers)), l.rounds%stopEvery == stopEvery-2
	start, replies := time.Now(), make([][]byte, len(l.workers))
	for order := range orders {
		for i, w := range l.workers {
			w.order(firstCommon(round, order), firstOwn(round, order, i))
		}
	}
	time.Sleep(time.Duration(l.random.Int64N(int64(l.pace) * int64(orders))))
	l.workers[victim].signal(map[bool]syscall.Signal{true: syscall.SIGSTOP, false: syscall.SIGKILL}[stopping])
	for i, w := range l.workers {
		if i != victim { // the others must finish without it
			replies[i] = w.mustCollect(orders)
		}
	}
	took, frozen := time.Since(start), -1
	if stopping {
		l.workers[victim].signal(syscall.SIGCONT)
		if replies[victim] = l.workers[victim].mustCollect(orders); took >= time.Second {
			frozen = victim
		}
	} else {
		replies[victim] = l.replace(victim, orders)
	}
	grewWithWorkLeft := l.filter.Stages() > stages && len(replies[victim]) < orders*commonKeys
	l.score.note(func() {
		s := l.score
		if s.longest = max(s.longest, took); took >= time.Second {
			s.waits++
		}
		if stopping {
			s.stops++
		} else if s.kills++; grewWithWorkLeft {
			s.killsInGrowth++
		}
	})
	l.record(round, replies, frozen)
}

// replace starts a worker in the place of a killed one, and returns that one's replies. It
// adjusts the pace so that most signals come before the work is done.
func (l *lane) replace(victim, orders int) []byte {
	replies := l.workers[victim].collect(orders)
	if len(replies) < orders*commonKeys {
		l.pace += l.pace / 20
	} else {
		l.pace -= l.pace / 5
	}
	l.workers[victim].bury()
	l.workers[victim] = startWorker(l.commands[victim], l.path)
	return replies
}

// record notes the acknowledged keys, and requires that each was new at most once. A worker
// that was frozen long enough to lose its lock may report one key as new a second time.
func (l *lane) record(round int, replies [][]byte, frozen int) {
	var acked []uint64
	keys, fresh, twice := ordersInRound[round]*commonKeys, 0, 0
	for key := range keys {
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
			times, frozen, twice = 1, -1, 1
		}
		require(times <= 1, "%s: key %d of round %d was new %d times", l.path, key, round, times)
		fresh += times
		if times == 1 || l.filter.Kind() != ohbf.KindExpiring { // a false positive is not stamped, and may expire early
			acked = append(acked, firstCommon(round, 0)+uint64(key))
		}
	}
	// A killed worker may have won the keys of one order, and never said so.
	require(fresh >= keys*99/100-commonKeys, "%s: only %d keys of %d were new in round %d", l.path, fresh, keys, round)
	l.acked = append(l.acked, acked)
	l.score.note(func() { l.score.keys, l.score.twice = l.score.keys+len(acked), l.score.twice+twice })
}

func (l *lane) requireKeys(f *ohbf.Filter, round int) {
	present := make([]bool, len(l.acked[round]))
	f.ContainsMany(ohbf.Uint64Keys(l.acked[round]), present)
	check(f.Err())
	for i, found := range present {
		if !found {
			log.Fatalf("%s has lost key %d of round %d", l.path, l.acked[round][i], round)
		}
	}
}
