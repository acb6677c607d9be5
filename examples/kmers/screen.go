package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/ohbf/ohbf/ohbf"
)

// screen prints the positions, each marked as novel, which is certain,
// or known, which is wrong for about rate of the novel ones.
func screen(out io.Writer, known, positions string, rate float64) (summary string, err error) {
	if err := rereadable(known); err != nil {
		return "", err
	}
	var variants uint64
	if err := eachSite(known, func(keys, _ []string) { variants += uint64(len(keys)) }); err != nil {
		return "", err
	}
	filter, err := ohbf.New(max(variants, 1), rate, ohbf.WithHash(ohbf.XXH3))
	if err != nil {
		return "", err
	}
	defer filter.Close()
	if err := eachSite(known, func(keys, _ []string) { filter.AddMany(ohbf.StringKeys(keys)) }); err != nil {
		return "", err
	}

	tally := map[string]int{}
	present := make([]bool, batchSize)
	err = eachSite(positions, func(keys, sites []string) {
		filter.ContainsMany(ohbf.StringKeys(keys), present)
		for i, site := range sites {
			verdict := "novel"
			if present[i] {
				verdict = "known"
			}
			tally[verdict]++
			fmt.Fprintf(out, "%s\t%s\n", site, verdict) // main's Flush reports a failure
		}
	})
	return fmt.Sprintf("%d novel and %d known, by a filter of %d bytes for %d variants.\n"+
		"A novel position is marked known with a chance of %.2g.",
		tally["novel"], tally["known"], filter.BitCount()/8, variants, filter.ExpectedFPRate()), err
}

// eachSite passes use the first two columns of a file such as a VCF, in batches:
// as keys, in which chr7 and 7 are one chromosome, and as they were written.
func eachSite(path string, use func(keys, sites []string)) error {
	return withFile(path, func(text *bufio.Reader) error {
		var keys, sites []string
		scanner := bufio.NewScanner(text)
		scanner.Buffer(nil, math.MaxInt)
		for number := 1; scanner.Scan(); number++ {
			var chromosome, column string
			for field := range strings.FieldsSeq(scanner.Text()) {
				if chromosome != "" {
					column = field
					break
				}
				chromosome = field
			}
			if chromosome == "" || chromosome[0] == '#' {
				continue
			}
			position, err := strconv.ParseUint(column, 10, 64)
			if err != nil {
				return fmt.Errorf("line %d: want a chromosome and a position, not %.60q", number, scanner.Text())
			}
			keys = append(keys, strings.TrimPrefix(chromosome, "chr")+":"+strconv.FormatUint(position, 10))
			if sites = append(sites, chromosome+"\t"+column); len(sites) == batchSize {
				use(keys, sites)
				keys, sites = keys[:0], sites[:0]
			}
		}
		use(keys, sites)
		return scanner.Err()
	})
}
