package main

import (
	"slices"
	"sync"

	"github.com/ohbf/ohbf/ohbf"
)

// always has the options that every filter of this run gets.
var always []ohbf.Option

func newFilter(n int, options []ohbf.Option) (*ohbf.Filter, contender) {
	f := must(ohbf.New(uint64(n), rate, slices.Concat(options, always)...))
	// Clearing may skip words that are already clear, so touch every page first.
	warm := make([]uint64, f.BitCount()/1024)
	for i := range warm {
		warm[i] = uint64(i)
	}
	f.AddMany(ohbf.Uint64Keys(warm))
	return f, contender{bits: f.BitCount, clear: f.Clear, fill: func(k *keys) { f.AddMany(contiguous(k)) }}
}

func singles(options ...ohbf.Option) maker {
	return func(n int) contender {
		f, c := newFilter(n, options)
		c.add = func(k *keys) { addEach(f, k) }
		c.lookUp = func(k *keys, out []bool) { lookUpEach(f, k, out) }
		return c
	}
}

// The loops are named functions because the compiler does not inline calls
// within a closure whose own function has been inlined.

//go:noinline
func addEach(f *ohbf.Filter, k *keys) {
	for i := range k.len() {
		f.Add(k.at(i))
	}
}

//go:noinline
func lookUpEach(f *ohbf.Filter, k *keys, out []bool) {
	for i := range k.len() {
		out[i] = f.Contains(k.at(i))
	}
}

func contiguous(k *keys) ohbf.Keys {
	if k.width > 0 {
		return must(ohbf.FixedKeys(k.data, k.width))
	}
	return must(ohbf.PackedKeys(k.data, k.offsets))
}

func batches(options ...ohbf.Option) maker {
	return func(n int) contender {
		f, c := newFilter(n, options)
		c.add = c.fill
		c.lookUp = func(k *keys, out []bool) { f.ContainsMany(contiguous(k), out) }
		return c
	}
}

func addsOnly(one maker) maker {
	return func(n int) contender {
		c := one(n)
		c.lookUp = nil
		return c
	}
}

// twoWriters gives half of the adds to each of two goroutines, and times no lookups.
func twoWriters(one maker) maker {
	return func(n int) contender {
		c := one(n)
		add := c.add
		c.lookUp = nil
		c.add = func(k *keys) {
			inHalves(k.len(), func(_, start, end int) { add(k.slice(start, end)) })
		}
		return c
	}
}

// inHalves works on both halves of the range from 0 to n at once.
func inHalves(n int, work func(half, start, end int)) {
	var group sync.WaitGroup
	group.Go(func() { work(0, 0, n/2) })
	work(1, n/2, n)
	group.Wait()
}
