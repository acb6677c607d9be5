// Dedup copies lines to standard output, leaving out those it has seen before.
//
//	go run ./examples/dedup [-state FILE] [-capacity N] [-rate P] [FILE...]
//
// Its memory is set by the capacity and the rate, whatever the length of the
// lines. The price is that a new line is dropped with a chance of up to the rate.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/ohbf/ohbf/ohbf"
)

var (
	state    = flag.String("state", "", "remember lines between runs in this `file`")
	capacity = flag.Uint64("capacity", 10_000_000, "the distinct `lines` that a new filter holds")
	rate     = flag.Float64("rate", 1e-9, "the `chance` that a full filter drops a new line")

	errInterrupted = errors.New("interrupted")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("dedup: ")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: dedup [options] [FILE...]\nPrints each line once. No FILE, or -, is standard input.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Print(err)
		if errors.Is(err, errInterrupted) {
			os.Exit(130)
		}
		os.Exit(1)
	}
}

func run(paths []string) error {
	filter, err := openState()
	if err != nil {
		return err
	}
	s := &sieve{filter: filter, out: os.Stdout, meter: meter{on: showProgress()}}
	interrupted, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restore()
	done := make(chan error, 1)
	go func() { done <- s.copyFiles(paths) }()
	select {
	case err = <-done:
	case <-interrupted.Done():
		restore() // a second Ctrl-C ends a write that is stuck
		err = errInterrupted
	}

	// The filter may be saved only if every line in it reached the output.
	failed := s.stop()
	if *state == "" {
		return errors.Join(err, failed)
	}
	if info, err := os.Stdout.Stat(); failed == nil && err == nil && info.Mode().IsRegular() {
		failed = os.Stdout.Sync()
	}
	if failed != nil {
		return fmt.Errorf("%w; %s is unchanged, so the next run prints these lines again", failed, *state)
	}
	return errors.Join(err, filter.Save(*state))
}

func openState() (*ohbf.Filter, error) {
	if *state == "" {
		return ohbf.New(*capacity, *rate)
	}
	filter, err := ohbf.Load(*state)
	if errors.Is(err, fs.ErrNotExist) {
		if filter, err = ohbf.New(*capacity, *rate); err != nil {
			return nil, err
		}
		return filter, filter.Save(*state) // a bad path should fail now, not after the work
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the state; restore it, or remove it to start again: %w", err)
	}
	plan, err := ohbf.Plan(*capacity, *rate)
	flag.Visit(func(f *flag.Flag) {
		if f.Name != "state" && err == nil && !slices.Equal(plan.Sizes, filter.Sizes()) {
			log.Printf("warning: -%s has no effect: %s keeps the size it was made with", f.Name, *state)
		}
	})
	return filter, err
}
