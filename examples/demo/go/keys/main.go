// Keys is Go's row of the demo's table. See ../../README.md for what it prints.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/ohbf/ohbf/ohbf"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: keys KEYS FILTER")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	keys := strings.Split(string(text), "\n")
	half := (len(keys) + 1) / 2
	f, err := ohbf.New(uint64(half), 0.01)
	if err != nil {
		log.Fatal(err)
	}

	present := make([]bool, len(keys))
	start := time.Now()
	f.AddMany(ohbf.StringKeys(keys[:half]))
	added := time.Now()
	f.ContainsMany(ohbf.StringKeys(keys), present)
	queried := time.Now()

	lost, wrong := 0, 0
	for i, found := range present {
		if i < half && !found {
			lost++
		} else if i >= half && found {
			wrong++
		}
	}
	if err := f.Save(os.Args[2]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ohbf.Kernel(), lost, wrong, f.ExpectedFPRate(), added.Sub(start).Seconds(), queried.Sub(added).Seconds())
}
