package main

import (
	"log"
	"sync"
	"unsafe"

	classic "github.com/bits-and-blooms/bloom/v3"
	split "github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"

	"github.com/ohbf/ohbf/ohbf"
)

var blocked = ohbf.WithLayout(ohbf.Blocked)

var cases = []struct {
	name       string
	ours, peer func(n int) contender
}{
	{"go-single", singles(blocked), parquetLoop},
	{"go-single-uuid", singles(blocked), parquetUUIDLoop},
	{"go-batch", batches(fixed, blocked), parquetLoop},
	{"go-batch-slices", batches(listed, blocked), parquetLoop},
	{"go-batch-bulk", batches(fixed, blocked), parquetBulk},
	{"go-default", batches(fixed), classicLoop},
	{"go-default-single", singles(), classicLoop},
	{"go-concurrent", inTwo(singles(blocked, ohbf.Concurrent())), inTwo(classicWithMutex)},
	{"go-writers", inTwo(batches(fixed, blocked, ohbf.Concurrent())), batches(fixed, blocked, ohbf.Concurrent())},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ours(n int, options []ohbf.Option) (*ohbf.Filter, contender) {
	f := must(ohbf.New(uint64(n), rate, options...))
	// Clearing a concurrent filter skips clear words, so touch every page first.
	warm := make([]uint64, f.BitCount()/1024)
	for i := range warm {
		warm[i] = uint64(i)
	}
	f.AddMany(ohbf.Uint64Keys(warm))
	return f, contender{bits: f.BitCount(), clear: f.Clear, close: func() { _ = f.Close() }}
}

func singles(options ...ohbf.Option) func(int) contender {
	return func(n int) contender {
		f, c := ours(n, options)
		c.add, c.lookup = func(k keys) { addEach(f, k) }, func(k keys, out []bool) { lookUpEach(f, k, out) }
		return c
	}
}

// The loops are named functions because the compiler does not inline calls
// within a closure whose own function has been inlined.

//go:noinline
func addEach(f *ohbf.Filter, k keys) {
	for i := range k.list {
		f.Add(k.flat[i*width:][:width])
	}
}

//go:noinline
func lookUpEach(f *ohbf.Filter, k keys, out []bool) {
	for i := range k.list {
		out[i] = f.Contains(k.flat[i*width:][:width])
	}
}

func fixed(k keys) ohbf.Keys { return must(ohbf.FixedKeys(k.flat, width)) }

func listed(k keys) ohbf.Keys { return ohbf.ByteKeys(k.list) }

func batches(form func(keys) ohbf.Keys, options ...ohbf.Option) func(int) contender {
	return func(n int) contender {
		f, c := ours(n, options)
		c.add, c.lookup = func(k keys) { f.AddMany(form(k)) }, func(k keys, out []bool) { f.ContainsMany(form(k), out) }
		return c
	}
}

// inTwo gives half of the adds to each of two goroutines.
func inTwo(one func(int) contender) func(int) contender {
	return func(n int) contender {
		c := one(n)
		add := c.add
		c.lookup, c.add = nil, func(k keys) {
			var group sync.WaitGroup
			half := len(k.list) / 2
			group.Go(func() { add(k.slice(0, half)) })
			add(k.slice(half, len(k.list)))
			group.Wait()
		}
		return c
	}
}

// parquet takes the 10.5 bits a key that the Parquet format gives for 1%.
func parquet(n int) (split.SplitBlockFilter, contender) {
	f := make(split.SplitBlockFilter, (uint64(n)*21/2+255)/256)
	return f, contender{bits: uint64(len(f)) * 256, clear: f.Reset}
}

func parquetLoop(n int) contender {
	f, c := parquet(n)
	c.add = func(k keys) {
		for i := range k.list {
			f.Insert(xxhash.Sum64(k.flat[i*width:][:width]))
		}
	}
	c.lookup = func(k keys, out []bool) {
		for i := range k.list {
			out[i] = f.Check(xxhash.Sum64(k.flat[i*width:][:width]))
		}
	}
	return c
}

func uuids(k keys) [][width]byte {
	return unsafe.Slice((*[width]byte)(k.flat), len(k.list))
}

// parquetUUIDLoop uses the hash that parquet-go has for keys of exactly 16 bytes.
func parquetUUIDLoop(n int) contender {
	f, c := parquet(n)
	c.add = func(k keys) {
		for _, key := range uuids(k) {
			f.Insert(xxhash.Sum64Uint128(key))
		}
	}
	c.lookup = func(k keys, out []bool) {
		for i, key := range uuids(k) {
			out[i] = f.Check(xxhash.Sum64Uint128(key))
		}
	}
	return c
}

// parquetBulk hashes and inserts in bulk; parquet-go has no bulk lookup.
func parquetBulk(n int) contender {
	f, c := parquet(n)
	hashes := make([]uint64, 256)
	c.add = func(k keys) {
		for rest := uuids(k); len(rest) > 0; {
			run := xxhash.MultiSum64Uint128(hashes, rest)
			f.InsertBulk(hashes[:run])
			rest = rest[run:]
		}
	}
	c.lookup = func(k keys, out []bool) {
		for rest := uuids(k); len(rest) > 0; {
			run := xxhash.MultiSum64Uint128(hashes, rest)
			for i, hash := range hashes[:run] {
				out[i] = f.Check(hash)
			}
			rest, out = rest[run:], out[run:]
		}
	}
	return c
}

func classicLoop(n int) contender {
	f := classic.NewWithEstimates(uint(n), rate)
	return contender{
		bits: uint64(f.Cap()), clear: func() { f.ClearAll() },
		add: func(k keys) {
			for i := range k.list {
				f.Add(k.flat[i*width:][:width])
			}
		},
		lookup: func(k keys, out []bool) {
			for i := range k.list {
				out[i] = f.Test(k.flat[i*width:][:width])
			}
		},
	}
}

func classicWithMutex(n int) contender {
	f, lock := classic.NewWithEstimates(uint(n), rate), new(sync.Mutex)
	return contender{bits: uint64(f.Cap()), clear: func() { f.ClearAll() }, add: func(k keys) {
		for i := range k.list {
			lock.Lock()
			f.Add(k.flat[i*width:][:width])
			lock.Unlock()
		}
	}}
}
