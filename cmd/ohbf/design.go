package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

const defaultRate = 0.01

// lowestGrowingXXH3Rate is the lowest rate at which a growing filter gets XXH3 unasked.
// Keys with equal 64-bit hashes reach that rate only past ten billion keys.
const lowestGrowingXXH3Rate = 1e-9

// design is what the flags say about a new filter. What they leave open is zero.
type design struct {
	rate     float64
	capacity uint64
	kind     ohbf.Kind
	ttl      time.Duration
	layout   ohbf.Layout
	hash     ohbf.Hash
	seed     uint64
}

// addFlags takes what the help says about the rate and the capacity that are not given.
func (d *design) addFlags(cmd *cobra.Command, rate, capacity string) {
	valueFlag(cmd, &d.rate, "rate", "the false-positive rate `P`, such as 0.001 or 0.1% (default "+rate+")", parseRate)
	valueFlag(cmd, &d.capacity, "capacity", "hold `N` distinct keys, such as 50000 or 10M "+capacity, parseCapacity)
	choiceFlag(cmd, &d.kind, "kind", "the `KIND`: plain, counting (can remove keys), expiring or growing",
		ohbf.KindPlain, ohbf.KindCounting, ohbf.KindExpiring, ohbf.KindGrowing)
	valueFlag(cmd, &d.ttl, "ttl", "forget keys after this `TIME`, such as 30m, 24h or 7d", parseTTL)
	choiceFlag(cmd, &d.layout, "layout", "the `LAYOUT`: blocked or partitioned (default the fastest that holds the rate)",
		ohbf.Blocked, ohbf.Partitioned)
	choiceFlag(cmd, &d.hash, "hash", "the `HASH`: xxh3 or blake2b (default the fastest that holds the rate)",
		ohbf.XXH3, ohbf.BLAKE2b)
	valueFlag(cmd, &d.seed, "seed", "seed the hash with the number `N`", parseSeed)
}

// checkKind makes --kind and --ttl agree.
func (d *design) checkKind() error {
	if d.ttl != 0 {
		d.kind = cmp.Or(d.kind, ohbf.KindExpiring)
	}
	if d.kind == ohbf.KindExpiring && d.ttl == 0 {
		return errors.New("an expiring filter needs --ttl")
	} else if d.kind != ohbf.KindExpiring && d.ttl != 0 {
		return fmt.Errorf("--ttl makes an expiring filter, which cannot also be %v", d.kind)
	}
	return nil
}

// growIfUnsized makes the filter grow from a first capacity, unless the flags size it.
func (d *design) growIfUnsized(first uint64) error {
	if d.capacity != 0 {
		return nil
	}
	if d.kind = cmp.Or(d.kind, ohbf.KindGrowing); d.kind != ohbf.KindGrowing {
		return fmt.Errorf("the input cannot be counted beforehand, so --kind %v needs --capacity", d.kind)
	}
	d.capacity = first
	return nil
}

// plan returns the fastest arrangement that the flags allow and that holds the rate.
func (d *design) plan() (sizing ohbf.Sizing, err error) {
	hash := d.hash
	if d.kind == ohbf.KindGrowing && d.rate < lowestGrowingXXH3Rate {
		hash = cmp.Or(hash, ohbf.BLAKE2b)
	}
	for _, fastest := range []ohbf.Sizing{
		{Layout: ohbf.Blocked, Hash: ohbf.XXH3},
		{Layout: ohbf.Partitioned, Hash: ohbf.XXH3},
		{Layout: ohbf.Partitioned, Hash: ohbf.BLAKE2b},
	} {
		options := d.options(cmp.Or(d.layout, fastest.Layout), cmp.Or(hash, fastest.Hash))
		if sizing, err = ohbf.Plan(d.capacity, d.rate, options...); err == nil {
			break
		}
	}
	return sizing, err
}

func (d *design) options(layout ohbf.Layout, hash ohbf.Hash) []ohbf.Option {
	options := []ohbf.Option{ohbf.WithLayout(layout), ohbf.WithHash(hash), ohbf.WithSeed(d.seed)}
	switch d.kind {
	case ohbf.KindCounting:
		return append(options, ohbf.Counting())
	case ohbf.KindExpiring:
		return append(options, ohbf.WithTTL(d.ttl))
	case ohbf.KindGrowing:
		return append(options, ohbf.Growing())
	}
	return options
}

// make returns an empty filter that records how its keys are read.
func (d *design) make(name string, keys keyRecord) (*opened, error) {
	sizing, err := d.plan()
	if err != nil {
		return nil, err
	}
	filter, err := ohbf.New(d.capacity, d.rate, append(d.options(sizing.Layout, sizing.Hash), ohbf.WithMetadata(keys.metadata(nil)))...)
	return &opened{Filter: filter, name: name}, err
}
