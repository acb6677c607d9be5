package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

type checker struct {
	in                   input
	invert, count, quiet bool
}

func checkCommand() *cobra.Command {
	var c checker
	cmd := &cobra.Command{
		Use:        "check FILTER [FILE...]",
		SuggestFor: []string{"contains", "grep", "query", "test"},
		Short:      "Print the lines whose keys may be in a filter",
		Example: `  ohbf check known.ohbf today.txt
  ohbf check -v known.ohbf today.txt > new.txt
  ohbf check --column email users.ohbf orders.csv
  sha256sum * | ohbf check bad.ohbf
  echo alice | ohbf check -q users.ohbf && echo "probably there"`,
		Long: `A key that was added is always found. Any other is found at the filter's false-positive rate.
The exit status is 0 if a line was selected, 1 if none was, and 2 after an error.`,
		Args: arguments(cobra.MinimumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error { return c.check(args[0], args[1:]) },
	}
	cmd.Flags().BoolVarP(&c.invert, "invert-match", "v", false, "select the lines whose keys are certainly absent")
	cmd.Flags().BoolVarP(&c.count, "count", "c", false, "print only the number of selected lines")
	cmd.Flags().BoolVarP(&c.quiet, "quiet", "q", false, "print nothing, and stop at the first selected line")
	c.in.addFlags(cmd)
	return cmd
}

func (c *checker) check(path string, files []string) error {
	filter, err := openForKeys(path, ohbf.Open, &c.in.keys)
	if err != nil {
		return err
	}
	c.in.prints = !c.count && !c.quiet
	if err := c.in.choose(files); err != nil {
		return err
	}
	warnIfOverfull(path, filter)

	var room answers
	var out printer
	var selected uint64
	errEnough := errors.New("a line is selected")
	err = c.in.each(context.Background(), "checking", func(b *batch) error {
		present := room.of(b)
		filter.ContainsMany(ohbf.ByteKeys(b.keys), present)
		if selected += tally(present, !c.invert); c.invert {
			selected += b.keyless()
		}
		if c.in.prints {
			return out.print(b, present, !c.invert)
		} else if c.quiet && selected > 0 {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	if err == nil && c.count && !c.quiet {
		err = write(fmt.Appendln(nil, selected))
	}
	if err == nil && selected == 0 {
		return nothingFound
	}
	return err
}
