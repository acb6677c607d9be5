package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

const (
	dedupRate = 1e-9
	// dedupCapacity is where the filter starts to grow, or what an expiring one holds.
	dedupCapacity = 1_000_000
)

func dedupCommand() *cobra.Command {
	var d design
	var state string
	in := input{prints: true, wholeLines: true}
	cmd := &cobra.Command{
		Use:        "dedup [FILE...]",
		SuggestFor: []string{"uniq"},
		Short:      "Print each line once, as it arrives",
		Example: `  ohbf dedup urls.txt.gz > unique.txt
  ohbf dedup --state seen.ohbf tuesday.log       # leave out earlier runs' lines too
  tail -f alerts.log | ohbf dedup --ttl 24h      # each line once a day
  ohbf dedup --column email --keys lower users.csv`,
		Long: `A repeated line is never printed. A new line is dropped with a chance of up to --rate.
The filter takes 6 to 20 bytes for each distinct line, however long the lines are.`,
		RunE: func(_ *cobra.Command, files []string) error {
			if err := cmp.Or(d.checkKind(), in.choose(files)); err != nil {
				return err
			}
			if state != "" {
				return dedupWithState(interruptible(), state, d, &in)
			}
			filter, err := newDedupFilter(d, in.keys)
			if err != nil {
				return err
			}
			s := sieve{filter: filter, name: "the filter"}
			return s.run(context.Background(), &in, s.pass)
		},
	}
	cmd.Flags().StringVar(&state, "state", "", "remember lines in this `FILE`, which runs at the same time share")
	d.addFlags(cmd, "1e-9", "(default it grows; 1M with --ttl)")
	in.addFlags(cmd)
	return cmd
}

func newDedupFilter(d design, keys keyFormat) (*ohbf.Filter, error) {
	d.rate = cmp.Or(d.rate, dedupRate)
	if d.kind == ohbf.KindExpiring {
		d.capacity = cmp.Or(d.capacity, dedupCapacity)
	}
	if err := d.growIfUnsized(dedupCapacity); err != nil {
		return nil, err
	}
	return d.make(keys)
}

// sieve prints the lines that its filter has not seen.
type sieve struct {
	filter *ohbf.Filter
	name   string
	room   answers
	out    printer
}

// run gives every batch to pass, and warns once if the filter becomes overfull.
func (s *sieve) run(ctx context.Context, in *input, pass func(*batch) error) error {
	// Looking reads every bit, so it waits for enough keys to pay for that.
	const bitsForEachKey = 2048
	warned, lookedAt := warnIfOverfull(s.name, s.filter), s.filter.Len()
	look := func(after uint64) {
		if length := s.filter.Len(); !warned && length > lookedAt+after {
			warned, lookedAt = warnIfOverfull(s.name, s.filter), length
		}
	}
	defer look(0)
	return in.each(ctx, "reading", func(b *batch) error {
		defer look(s.filter.BitCount() / bitsForEachKey)
		return pass(b)
	})
}

// pass adds a batch's keys, and then prints the lines that were new.
func (s *sieve) pass(b *batch) error {
	seen := s.room.of(b)
	s.filter.TestAndAddMany(ohbf.ByteKeys(b.keys), seen)
	return s.out.print(b, seen, false)
}
