// Go's worker for the soak. ../driver/worker.go says what a worker does.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"log"
	"os"

	"github.com/ohbf/ohbf/ohbf"
)

const half = 256

func main() {
	var f *ohbf.Filter
	keys, present := make([]uint64, half), make([]bool, 2*half)
	batchFrom := func(first uint64) ohbf.Keys {
		for i := range keys {
			keys[i] = first + uint64(i)
		}
		return ohbf.Uint64Keys(keys)
	}
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		var common, own uint64
		_, err := fmt.Sscan(orders.Text(), &common, &own)
		check(err)
		if common == 0 {
			f, err = ohbf.Open(os.Args[1], ohbf.Shared())
			check(err)
		}
		f.AddMany(batchFrom(own))
		if f.Kind() == ohbf.KindCounting {
			f.AddMany(batchFrom(own))
			f.RemoveMany(batchFrom(own), present)
		}
		f.TestAndAddMany(batchFrom(common), present)
		for i := uint64(half); i < 2*half; i++ {
			present[i] = f.TestAndAddUint64(common + i)
		}
		check(f.Err())
		check(binary.Write(os.Stdout, binary.LittleEndian, present))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
