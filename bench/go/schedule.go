package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"sync"
	"time"
)

const samples = 11

// A contender is a filter and a way of calling it.
type contender struct {
	bits   func() uint64
	grows  bool // whether it is meant to outgrow its capacity
	clear  func()
	fill   func(k *keys)             // sets the same bits as add, by the quickest means; never timed
	add    func(k *keys)             // if ours is nil, only lookups are timed
	lookUp func(k *keys, out []bool) // if ours is nil, only adds are timed
}

func fixedSize(bits uint64) func() uint64 { return func() uint64 { return bits } }

// A schedule takes the samples of one contest. Keys 0 to n-1 are added, and the next n are absent.
type schedule struct {
	n, slice int
	keys     source
	sides    []contender // ours, and then the peer unless we run alone
}

func (s *schedule) run() {
	s.awaitTurn()
	ours := s.sides[0]
	atFirst := ours.bits()
	if ours.add != nil {
		s.timeAdds()
	} else {
		s.fill(s.keys(0, s.n))
	}
	if ours.bits() > atFirst != ours.grows {
		log.Fatal("the filter did not grow as the contest intends")
	}
	if ours.lookUp != nil {
		s.timeLookups()
	}
	s.print("bits", s.measure(func(c contender) float64 { return float64(c.bits()) / float64(s.n) }))
}

func (s *schedule) sliceCount() int { return (s.n + s.slice - 1) / s.slice }

// sliceAt gives slice i of the n keys that begin at number first.
func (s *schedule) sliceAt(first, i int) *keys {
	return s.keys(first+i*s.slice, first+min((i+1)*s.slice, s.n))
}

func (s *schedule) timeAdds() {
	count := s.sliceCount()
	stretches := min(count, samples)
	for taken := 0; taken < samples; taken += stretches {
		for _, c := range s.sides {
			c.clear()
		}
		for stretch := range stretches {
			first, end := stretch*count/stretches, (stretch+1)*count/stretches
			for i := first; i < end; i++ {
				if k := s.sliceAt(0, i); i == (first+end)/2 {
					s.print("add", s.measure(func(c contender) float64 { return timed(k, func() { c.add(k) }) }))
				} else {
					s.fill(k)
				}
			}
		}
	}
}

func (s *schedule) fill(k *keys) {
	var group sync.WaitGroup
	for _, c := range s.sides {
		group.Go(func() { c.fill(k) })
	}
	group.Wait()
}

func (s *schedule) timeLookups() {
	answers := slices.Repeat([]bool{true}, s.slice)
	// lookUp prints each side's time, and returns the share of the keys that each found.
	lookUp := func(metric string, k *keys) (shares []float64) {
		out := answers[:k.len()]
		s.print(metric, s.measure(func(c contender) float64 {
			spent, found := timed(k, func() { c.lookUp(k, out) }), 0
			for _, present := range out {
				if present {
					found++
				}
			}
			shares = append(shares, float64(found)/float64(len(out)))
			return spent
		}))
		return shares
	}
	for sample := range samples {
		i := sample * s.sliceCount() / samples
		if slices.Min(lookUp("hit", s.sliceAt(0, i))) < 1 {
			log.Fatal("a key was lost")
		}
		s.print("rate", lookUp("miss", s.sliceAt(s.n, i)))
	}
}

// timed returns the nanoseconds that work takes for each key.
func timed(k *keys, work func()) float64 {
	start := time.Now()
	work()
	return float64(time.Since(start)) / float64(k.len())
}

func (s *schedule) measure(one func(contender) float64) (values []float64) {
	for _, c := range s.sides {
		values = append(values, one(c))
	}
	return values
}

func (s *schedule) print(metric string, values []float64) {
	for _, value := range values {
		metric += fmt.Sprintf("\t%g", value)
	}
	fmt.Println(metric)
	s.awaitTurn()
}

// awaitTurn lets a program that runs alone alternate with another.
func (s *schedule) awaitTurn() {
	if len(s.sides) == 1 {
		_, _ = os.Stdin.Read(make([]byte, 1)) // once the input ends, every turn is ours
	}
}
