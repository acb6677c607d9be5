package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

func mergeCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:        "merge OUT FILTER...",
		SuggestFor: []string{"join", "union"},
		Short:      "Make the union of filters",
		Example: `  ohbf build --capacity 10M monday.ohbf monday.txt
  ohbf build --capacity 10M tuesday.ohbf tuesday.txt
  ohbf merge week.ohbf monday.ohbf tuesday.ohbf`,
		Long: `The filters must be plain, and built with the same flags and a --capacity that holds all
their keys. OUT may be one of them.`,
		Args: arguments(cobra.MinimumNArgs(2)),
		RunE: func(_ *cobra.Command, args []string) error { return merge(followLinks(args[0]), args[1:], force) },
	}
	cmd.Flags().BoolVarP(&force, "force", "f", false, "replace OUT even if it has keys that the union lacks")
	return cmd
}

func merge(out string, paths []string, force bool) error {
	if err := checkReplaceable(out); err != nil {
		return err
	}
	unlock, err := lock(context.Background(), out)
	if err != nil {
		return err
	}
	defer unlock()
	var union *ohbf.Filter
	for _, path := range paths {
		next, err := openAnyHash(path, ohbf.Load)
		if err != nil {
			return err
		}
		if next.Kind() != ohbf.KindPlain {
			return fmt.Errorf("%s is %v, and only plain filters can be merged; build them with the same --capacity", path, next.Kind())
		}
		if union, err = unite(union, next); err != nil {
			return fmt.Errorf("cannot merge %s with %s: %w", paths[0], path, err)
		}
	}
	if !force && wouldLoseKeys(out, union) {
		return fmt.Errorf("%s has keys that the union lacks; name it among the filters too, or replace it with --force", out)
	}
	if err := union.Save(out); err != nil {
		return err
	}
	warnIfOverfull(out, union)
	return nil
}

// unite takes charge of next, and returns a private filter that has the keys of both.
// The metadata, the capacity and the rate are those of the first that has metadata.
func unite(union, next *ohbf.Filter) (*ohbf.Filter, error) {
	defer next.Close()
	if union == nil {
		return next.Clone()
	}
	ours, theirs := union.Metadata(), next.Metadata()
	if a, b := cmp.Or(recordedFormat(ours), textKeys), cmp.Or(recordedFormat(theirs), textKeys); a != b {
		return nil, fmt.Errorf("one has --keys %v, and the other --keys %v", a, b)
	}
	if err := union.Union(next); errors.Is(err, ohbf.ErrMismatch) {
		return nil, fmt.Errorf("%w; build them with the same --capacity and other flags", err)
	} else if err != nil {
		return nil, err
	}
	if len(ours) == 0 || bytes.Equal(ours, textKeys.metadata()) && len(theirs) > 0 {
		return union, union.SetMetadata(theirs)
	}
	return union, nil
}

// wouldLoseKeys reports whether the file at path has keys that are not in the union.
func wouldLoseKeys(path string, union *ohbf.Filter) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return false
	}
	old, err := openAnyHash(path, ohbf.Load)
	if err != nil {
		return !errors.Is(err, ohbf.ErrCorrupt)
	}
	defer old.Close()
	kept, err := old.IsSubset(union)
	return err != nil || !kept
}
