package main

import (
	"time"

	boom "github.com/tylertreat/BoomFilters"

	"github.com/ohbf/ohbf/ohbf"
)

// overload is the number of keys that a grown filter gets, over its capacity.
const overload = 7

func grown(one maker) maker {
	return func(n int) contender {
		c := one(n / overload)
		c.grows = true
		return c
	}
}

// expiringBatches has steady traffic: a ttl passes for every n keys, and the filter is
// never cleared, so the adds pay for sweeping a full array.
func expiringBatches(n int) contender {
	const ttl, piece = time.Hour, 10_000
	f, c := newFilter(n, []ohbf.Option{blocked, ohbf.WithTTL(ttl), ohbf.ManualClock()})
	now := time.Unix(0, 0)
	c.add = func(k *keys) {
		for start := 0; start < k.len(); start += piece {
			some := k.slice(start, min(start+piece, k.len()))
			now = now.Add(ttl / time.Duration(n) * time.Duration(some.len()))
			must(0, f.Advance(now))
			f.AddMany(contiguous(some))
		}
	}
	c.fill, c.clear = c.add, func() {}
	c.lookUp = func(k *keys, out []bool) { f.ContainsMany(contiguous(k), out) }
	return c
}

// boomCounting has 4-bit cells, as ours does.
func boomCounting(n int) contender {
	f := boom.NewDefaultCountingBloomFilter(uint(n), rate)
	add := func(k *keys) {
		for i := range k.len() {
			f.Add(k.at(i))
		}
	}
	return contender{
		bits: fixedSize(4 * uint64(f.Capacity())), clear: func() { f.Reset() }, add: add, fill: add,
		lookUp: func(k *keys, out []bool) {
			for i := range k.len() {
				out[i] = f.Test(k.at(i))
			}
		},
	}
}

// boomScalable tightens each stage's rate by 0.8, as the package's own default does.
func boomScalable(n int) contender {
	f := boom.NewScalableBloomFilter(uint(n/overload), rate, 0.8)
	add := func(k *keys) {
		for i := range k.len() {
			f.Add(k.at(i))
		}
	}
	return contender{
		bits: func() uint64 { return uint64(f.Capacity()) }, grows: true,
		clear: func() { f.Reset() }, add: add, fill: add,
		lookUp: func(k *keys, out []bool) {
			for i := range k.len() {
				out[i] = f.Test(k.at(i))
			}
		},
	}
}
