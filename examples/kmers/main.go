// Kmers counts repeated k-mers, and screens positions against known variants.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
)

const usage = `usage: kmers count [-k N] [-distinct N] READS...
       kmers screen [-rate P] KNOWN POSITIONS`

func main() {
	log.SetFlags(0)
	out := bufio.NewWriter(os.Stdout)
	summary, err := run(os.Args[1:], out)
	if err = errors.Join(err, out.Flush()); err != nil {
		log.Fatal("kmers: ", err)
	}
	log.Print(summary)
}

func run(args []string, out io.Writer) (summary string, err error) {
	if len(args) == 0 {
		return "", errors.New(usage)
	}
	flags := flag.NewFlagSet("kmers "+args[0], flag.ExitOnError)
	switch args[0] {
	case "count":
		k := flags.Int("k", 31, fmt.Sprint("the `length` of a k-mer, from 1 to ", maxK))
		distinct := flags.Uint64("distinct", 0, "size the filter for this `number` of k-mers, and save a pass")
		if _ = flags.Parse(args[1:]); flags.NArg() > 0 {
			return count(out, flags.Args(), *k, *distinct)
		}
	case "screen":
		rate := flags.Float64("rate", 1e-6, "the `chance` that a novel position is taken for a known one")
		if _ = flags.Parse(args[1:]); flags.NArg() == 2 {
			return screen(out, flags.Arg(0), flags.Arg(1), *rate)
		}
	}
	return "", errors.New(usage)
}
