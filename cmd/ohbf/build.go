package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"
)

const (
	// leastCounted is the least capacity that counting gives. A smaller filter saves
	// next to nothing, and its rate scatters.
	leastCounted = 1000
	// firstStage is where a filter that is built from a pipe starts to grow.
	firstStage = 100_000
)

func buildCommand() *cobra.Command {
	var d design
	var in input
	cmd := &cobra.Command{
		Use:        "build FILTER [FILE...]",
		SuggestFor: []string{"create", "make", "new"},
		Short:      "Make a filter from keys",
		Example: `  ohbf build known.ohbf urls.txt
  ohbf build --rate 1e-6 bad.ohbf digests.txt.gz
  ohbf build --column email --keys lower users.ohbf users.csv
  seq 1000 | ohbf build --keys int --capacity 1M ids.ohbf`,
		Long: `Without --capacity, files are counted first and the filter is made just large enough.
It grows when it gets more keys. FILTER is replaced if it is a filter already.`,
		Args: arguments(cobra.MinimumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error { return build(args[0], args[1:], d, &in) },
	}
	d.addFlags(cmd, "0.01", "(default the number in the files)")
	in.addFlags(cmd)
	return cmd
}

func build(path string, files []string, d design, in *input) error {
	path = followLinks(path)
	if err := cmp.Or(d.check(), checkReplaceable(path), in.choose(files)); err != nil {
		return err
	}
	in.keys = keyMaker{keyRecord: in.flagRecord(), learns: true}
	if in.format != textKeys && in.format != intKeys && in.keys.Columns == 0 {
		in.keys.Digests = []int{}
	}
	d.rate = cmp.Or(d.rate, defaultRate)
	if d.capacity == 0 && !in.stream {
		count, err := in.count()
		if err != nil {
			return err
		}
		d.capacity = max(count, leastCounted)
	}
	if err := d.startAt(firstStage); err != nil {
		return err
	}
	filter, err := d.make(path, in.keys.keyRecord)
	if err != nil {
		return err
	}
	keys, err := addAll(filter, in)
	if err != nil {
		return err
	}
	held, err := lockSaved(context.Background(), path)
	if err != nil {
		return err
	}
	defer held.release()
	if err := filter.Save(path); err != nil {
		return err
	}
	if keys == 0 {
		warn("the input has no keys, so %s is empty", path)
	} else if isTerminal(os.Stderr) {
		say("%s has %s in %s, for a false-positive rate of %s", path, counted(keys, "key"), formatSize(filter.SavedSize()), formatRate(d.rate))
	}
	filter.warnIfOverfull()
	return nil
}
