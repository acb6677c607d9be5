// This program prints the overlap of each text with a filter. Its arguments are FILTER TEXT...
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/ohbf/ohbf/ohbf"
)

func main() {
	f, err := ohbf.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range os.Args[2:] {
		fmt.Println(f.OverlapString(text))
	}
}
