package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

func addCommand() *cobra.Command {
	return changeCommand(add, &cobra.Command{
		Use:        "add FILTER [FILE...]",
		SuggestFor: []string{"insert"},
		Short:      "Add keys to a filter",
		Example: `  ohbf add known.ohbf tuesday.txt
  echo https://example.com/ | ohbf add known.ohbf`,
		Long: `The filter gains all the keys or, after an error, none. Runs on one filter take turns.
To leave room for more keys, build it with --capacity or --kind growing.`,
	})
}

func removeCommand() *cobra.Command {
	return changeCommand(remove, &cobra.Command{
		Use:        "remove FILTER [FILE...]",
		SuggestFor: []string{"delete", "rm"},
		Short:      "Remove keys from a counting filter",
		Example: `  ohbf build --kind counting members.ohbf members.txt
  ohbf remove members.ohbf leavers.txt`,
		Long: `Each line undoes one add. Remove only keys that were added: removing a false positive
loses other keys. The filter loses all the keys or, after an error, none.`,
	})
}

// changeCommand has a command open its filter, apply its keys to it, and commit the result.
func changeCommand(apply func(*change, *input) error, cmd *cobra.Command) *cobra.Command {
	var in input
	in.addFlags(cmd)
	cmd.Args = arguments(cobra.MinimumNArgs(1))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := in.choose(args[1:]); err != nil {
			return err
		}
		filter, err := beginChange(context.Background(), args[0], &in.keys)
		if err != nil {
			return err
		}
		defer filter.unlock()
		if err := apply(filter, &in); err != nil {
			return err
		}
		if err := filter.commit(); err != nil {
			return err
		}
		warnIfOverfull(args[0], filter.Filter)
		return nil
	}
	return cmd
}

// feed is the function of that name, with an error that says what a live file has kept.
func (c *change) feed(in *input, activity string, apply func(*batch)) error {
	keys, err := feed(in, activity, apply)
	if err != nil && c.live && keys > 0 {
		return fmt.Errorf("%w; %s is a live shared file, and keeps the change from the %s before that", err, c.path, counted(keys, "key"))
	}
	return err
}

func add(filter *change, in *input) error {
	return filter.feed(in, "adding", func(b *batch) { filter.AddMany(ohbf.ByteKeys(b.keys)) })
}

func remove(filter *change, in *input) error {
	if filter.Kind() != ohbf.KindCounting {
		return fmt.Errorf("%s is %v, and cannot remove keys; build it with --kind counting", filter.path, filter.Kind())
	}
	var room answers
	var absent uint64
	err := filter.feed(in, "removing", func(b *batch) {
		removed := room.of(b)
		filter.RemoveMany(ohbf.ByteKeys(b.keys), removed)
		absent += tally(removed, false)
	})
	if err == nil && absent > 0 {
		warn("%s did not have %s; removing keys that were never added can lose others", filter.path, counted(absent, "key"))
	}
	return err
}
