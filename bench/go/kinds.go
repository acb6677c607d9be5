//go:build !nokinds

package main

import (
	"time"

	boom "github.com/tylertreat/BoomFilters"

	"github.com/ohbf/ohbf/ohbf"
)

// These contests are apart because `make bench-against` builds this program
// against revisions that have only plain filters.
func init() {
	counting := batches(contiguous, blocked, ohbf.Counting())
	contests["counting-single"] = contest{singles(blocked, ohbf.Counting()), boomCounting}
	contests["counting-batch"] = contest{counting, boomCounting}
	contests["expiring-batch"] = contest{expiringBatches, counting}
	contests["growing-single"] = contest{growingSingles, boomScalable}
	contests["growing-batch"] = contest{growingBatches, batches(contiguous, blocked)}
}

// growthStart is the capacity that the growing filters start from.
const growthStart = 10_000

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

func growingSingles(int) contender {
	f, c := newFilter(growthStart, []ohbf.Option{blocked, ohbf.Growing()})
	c.bits, c.add = 0, func(k *keys) { testAndAddEach(f, k) }
	return c
}

//go:noinline
func testAndAddEach(f *ohbf.Filter, k *keys) {
	for i := range k.len() {
		f.TestAndAdd(k.at(i))
	}
}

// growingBatches first grows to hold n keys, to learn its size.
func growingBatches(n int) contender {
	f, c := newFilter(growthStart, []ohbf.Option{blocked, ohbf.Growing()})
	for key := range uint64(n) {
		f.AddUint64(key)
	}
	c.bits, c.add = f.BitCount(), c.fill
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
		bits: 4 * uint64(f.Capacity()), clear: func() { f.Reset() }, add: add, fill: add,
		lookUp: func(k *keys, out []bool) {
			for i := range k.len() {
				out[i] = f.Test(k.at(i))
			}
		},
	}
}

// boomScalable tightens each stage's rate by 0.8, as the package's own default does.
func boomScalable(int) contender {
	f := boom.NewScalableBloomFilter(growthStart, rate, 0.8)
	add := func(k *keys) {
		for i := range k.len() {
			f.TestAndAdd(k.at(i))
		}
	}
	return contender{clear: func() { f.Reset() }, add: add, fill: add}
}
