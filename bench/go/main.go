// Command go times ohbf beside the Go peers, on 16-byte keys at a rate of 1%.
// It prints samples for report.py, which describes their format and schedule.
//
// usage: go KEYS [CASE...]
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"time"
)

const (
	width     = 16
	rate      = 0.01
	sliceKeys = 4_000_000
	samples   = 11
)

// keys are the same keys in two forms.
type keys struct {
	flat []byte
	list [][]byte
}

func (k keys) slice(start, n int) keys {
	end := min(start+n, len(k.list))
	return keys{k.flat[start*width : end*width], k.list[start:end]}
}

func randomKeys(seed uint64, n int) keys {
	k, r := keys{flat: make([]byte, n*width), list: make([][]byte, n)}, rand.NewPCG(seed, 0)
	for i := range k.list {
		k.list[i] = k.flat[i*width:][:width]
		binary.LittleEndian.PutUint64(k.list[i], r.Uint64())
		binary.LittleEndian.PutUint64(k.list[i][8:], r.Uint64())
	}
	return k
}

// contender is a filter and a way of calling it. Without lookup, only adds are timed.
type contender struct {
	bits   uint64
	clear  func()
	add    func(k keys)
	lookup func(k keys, out []bool)
	close  func()
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: go KEYS [CASE...]")
	}
	n, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	debug.SetGCPercent(-1) // a collection would scan the keys in the middle of a sample
	added, absent := randomKeys(1, n), randomKeys(2, min(n, samples*sliceKeys))
	for _, c := range cases {
		if len(os.Args) == 2 || slices.Contains(os.Args[2:], c.name) {
			compare(c.name, [2]contender{c.ours(n), c.peer(n)}, added, absent)
			debug.FreeOSMemory()
		}
	}
}

func compare(name string, sides [2]contender, added, absent keys) {
	n, out := len(added.list), slices.Repeat([]bool{true}, sliceKeys)
	emit := func(metric string, measure func(c contender) float64) {
		fmt.Printf("%s\t%d\t%s\t%g\t%g\n", name, n, metric, measure(sides[0]), measure(sides[1]))
	}
	timed := func(k keys, work func()) float64 {
		start := time.Now()
		work()
		return float64(time.Since(start)) / float64(len(k.list))
	}
	for taken := 0; taken < samples; {
		sides[0].clear()
		sides[1].clear()
		for start := 0; start < n; start, taken = start+sliceKeys, taken+1 {
			k := added.slice(start, sliceKeys)
			emit("add", func(c contender) float64 { return timed(k, func() { c.add(k) }) })
		}
	}
	for sample := 0; sample < samples && sides[0].lookup != nil; sample++ {
		k := added.slice(sample*sliceKeys%n, sliceKeys)
		emit("hit", func(c contender) float64 {
			spent := timed(k, func() { c.lookup(k, out) })
			if slices.Contains(out[:len(k.list)], false) {
				log.Fatalf("%s lost a key", name)
			}
			return spent
		})
		k = absent.slice(sample*sliceKeys%len(absent.list), sliceKeys)
		var rates []float64
		emit("miss", func(c contender) float64 {
			spent, found := timed(k, func() { c.lookup(k, out) }), 0
			for _, present := range out[:len(k.list)] {
				if present {
					found++
				}
			}
			rates = append(rates, float64(found)/float64(len(k.list)))
			return spent
		})
		fmt.Printf("%s\t%d\trate\t%g\t%g\n", name, n, rates[0], rates[1])
	}
	emit("bits", func(c contender) float64 { return float64(c.bits) / float64(n) })
	for _, c := range sides {
		if c.close != nil {
			c.close()
		}
	}
}
