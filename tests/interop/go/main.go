// Go's side of ../run.sh, which gives the commands.
package main

import (
	"log"
	"os"
	"strconv"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

const count = 1000

func main() {
	switch args := os.Args[1:]; args[0] {
	case "write":
		layout := map[string]ohbf.Layout{"partitioned": ohbf.Partitioned, "blocked": ohbf.Blocked}[args[2]]
		hash := map[string]ohbf.Hash{"blake2b": ohbf.BLAKE2b, "xxh3": ohbf.XXH3}[args[3]]
		seed, err := strconv.ParseUint(args[4], 10, 64)
		check(err)
		capacity, options := uint64(2*count), []ohbf.Option{ohbf.WithLayout(layout), ohbf.WithHash(hash), ohbf.WithSeed(seed)}
		switch args[5] {
		case "counting":
			options = append(options, ohbf.Counting())
		case "expiring":
			options = append(options, ohbf.WithTTL(time.Hour), ohbf.ManualClock())
		case "growing":
			capacity, options = count, append(options, ohbf.Growing())
		}
		f, err := ohbf.New(capacity, 0.01, options...)
		check(err)
		switch f.Kind() {
		case ohbf.KindCounting:
			f.AddString("gone")
			f.RemoveString("gone")
		case ohbf.KindExpiring:
			check(f.Advance(time.Unix(1_700_000_000, 0)))
		}
		for i := range count {
			f.AddUint64(uint64(i))
		}
		for i := range count {
			f.AddString("clé-" + strconv.Itoa(i))
		}
		check(f.Save(args[1]))
	default:
		read := ohbf.Load
		if args[0] == "open" {
			read = ohbf.Open
		}
		f, err := read(args[1])
		check(err)
		for i := range count {
			if !f.ContainsUint64(uint64(i)) || !f.ContainsString("clé-"+strconv.Itoa(i)) {
				log.Fatal("lost key ", i)
			}
		}
		check(f.Save(args[2]))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
