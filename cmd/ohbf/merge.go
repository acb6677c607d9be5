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
	held, err := lockSaved(context.Background(), out)
	if err != nil {
		return err
	}
	defer held.release()
	union, err := unionOf(paths, held)
	if err != nil {
		return err
	}
	if !force && wouldLoseKeys(out, held, union) {
		return fmt.Errorf("%s has keys that the union lacks; name it among the filters too, or replace it with --force", out)
	}
	if err := union.Save(out); err != nil {
		return err
	}
	warnIfOverfull(out, union)
	return nil
}

func unionOf(paths []string, held *lock) (union *ohbf.Filter, err error) {
	for _, path := range paths {
		next, err := copied(path, held).withAnyHash()
		if err != nil {
			return nil, err
		} else if next.Kind() != ohbf.KindPlain {
			return nil, fmt.Errorf("%s is %v, and only plain filters can be merged; build them with the same --capacity", path, next.Kind())
		}
		if union == nil {
			union = next.Filter
		} else if err := cmp.Or(unite(union, next.Filter, path), next.Close()); err != nil {
			return nil, fmt.Errorf("cannot merge %s with %s: %w", paths[0], path, err)
		}
	}
	return union, nil
}

// unite adds the keys of next to the union. The union keeps its own metadata, unless that
// says no more than how the keys are made.
func unite(union, next *ohbf.Filter, name string) error {
	text := keyRecord{Format: textKeys}
	keys, err := recordOf(union, text).join(recordOf(next, text))
	if err != nil {
		return err
	}
	if err := union.Union(next); err != nil {
		return fmt.Errorf("%w; build them with the same --capacity and other flags", err)
	}
	ours, theirs := union.Metadata(), next.Metadata()
	isOwn := func(metadata []byte) bool {
		return len(metadata) > 0 && !bytes.Equal(metadata, recordIn(metadata).metadata(nil))
	}
	if len(ours) == 0 || !isOwn(ours) && isOwn(theirs) {
		err = union.SetMetadata(theirs)
	} else if isOwn(theirs) && !bytes.Equal(ours, theirs) {
		warn("the metadata of %s is left out, since an earlier filter has its own", name)
	}
	return cmp.Or(err, keys.update(union))
}

// wouldLoseKeys reports whether the file at path has keys that are not in the union.
func wouldLoseKeys(path string, held *lock, union *ohbf.Filter) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return false
	}
	old, err := copied(path, held).withAnyHash()
	if err != nil {
		return !errors.Is(err, ohbf.ErrCorrupt)
	}
	defer old.Close()
	kept, err := old.IsSubset(union)
	return err != nil || !kept
}
