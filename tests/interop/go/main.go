// Go's side of ../run.sh, which gives the commands.
package main

import (
	"log"
	"os"
	"strconv"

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
		f, err := ohbf.New(2*count, 0.01, ohbf.WithLayout(layout), ohbf.WithHash(hash), ohbf.WithSeed(seed))
		check(err)
		for i := range count {
			f.AddUint64(uint64(i))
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
