package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

type checker struct {
	in                   input
	invert, count, quiet bool
	paths                []string

	filters         []*opened
	present, inNext answers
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
  ohbf check -f monday.ohbf -f tuesday.ohbf today.txt    # in either filter
  sha256sum * | ohbf check bad.ohbf
  echo alice | ohbf check -q users.ohbf && echo "probably there"`,
		Long: `A key that was added is always found. Any other is found at the filter's false-positive rate.
The exit status is 0 if a line was selected, 1 if none was, and 2 after an error.`,
		Args: arguments(func(cmd *cobra.Command, args []string) error {
			return cobra.MinimumNArgs(1-len(c.paths))(cmd, args)
		}),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(c.paths) == 0 {
				c.paths, args = args[:1], args[1:]
			}
			return c.check(args)
		},
	}
	listFlag(cmd, &c.paths, "filter", "f", "look in the filter in this `FILE`, in place of FILTER; repeat it to look in several", parsePath)
	cmd.Flags().BoolVarP(&c.invert, "invert-match", "v", false, "select the lines whose keys are certainly absent")
	cmd.Flags().BoolVarP(&c.count, "count", "c", false, "print only the number of selected lines")
	cmd.Flags().BoolVarP(&c.quiet, "quiet", "q", false, "print nothing, and stop at the first selected line")
	c.in.addFlags(cmd)
	return cmd
}

// open opens the filters, which must make their keys alike.
func (c *checker) open() error {
	for i, path := range c.paths {
		earlier := c.in.keys.keyRecord
		filter, err := inPlace(path).forKeys(&c.in)
		if err != nil {
			return err
		}
		if i > 0 {
			if c.in.keys.keyRecord, err = earlier.join(c.in.keys.keyRecord); err != nil {
				return fmt.Errorf("cannot check %s together with %s: %w", c.paths[0], path, err)
			}
		}
		filter.warnIfOverfull()
		c.filters = append(c.filters, filter)
	}
	return nil
}

// lookUp reports whether any of the filters may have each key.
func (c *checker) lookUp(keys [][]byte) ([]bool, error) {
	present := c.present.of(keys)
	c.filters[0].ContainsMany(ohbf.ByteKeys(keys), present)
	err := c.filters[0].trouble()
	for _, filter := range c.filters[1:] {
		filter.ContainsMany(ohbf.ByteKeys(keys), c.inNext.of(keys))
		for i, found := range c.inNext {
			present[i] = present[i] || found
		}
		err = cmp.Or(err, filter.trouble())
	}
	return present, err
}

func (c *checker) check(files []string) error {
	c.in.prints = !c.count && !c.quiet
	if err := c.open(); err != nil {
		return err
	} else if err := c.in.choose(files); err != nil {
		return err
	}

	var out printer
	var selected uint64
	errEnough := errors.New("a line is selected")
	err := c.in.each(context.Background(), "checking", func(b *batch) error {
		present, err := c.lookUp(b.keys)
		if err != nil {
			return err
		}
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
