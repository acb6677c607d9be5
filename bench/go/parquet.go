package main

import (
	"unsafe"

	split "github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"
)

// bulkRun is the number of keys that are hashed before a bulk insert.
const bulkRun = 256

// newParquet takes the 10.5 bits a key that the Parquet format gives for 1%.
func newParquet(n int) (split.SplitBlockFilter, contender) {
	f := make(split.SplitBlockFilter, (uint64(n)*21/2+255)/256)
	return f, contender{bits: fixedSize(uint64(len(f)) * 256), clear: f.Reset, fill: func(k *keys) {
		var hashes [bulkRun]uint64
		for start := 0; start < k.len(); start += bulkRun {
			run := hashes[:min(bulkRun, k.len()-start)]
			for i := range run {
				run[i] = xxhash.Sum64(k.at(start + i))
			}
			f.InsertBulk(run)
		}
	}}
}

func parquetLoop(n int) contender {
	f, c := newParquet(n)
	c.add = func(k *keys) {
		for i := range k.len() {
			f.Insert(xxhash.Sum64(k.at(i)))
		}
	}
	c.lookUp = func(k *keys, out []bool) {
		for i := range k.len() {
			out[i] = f.Check(xxhash.Sum64(k.at(i)))
		}
	}
	return c
}

// arrays views keys of 16 bytes as parquet-go's hash for that width takes them.
func arrays(k *keys) [][randomWidth]byte {
	return unsafe.Slice((*[randomWidth]byte)(k.data), k.len())
}

// parquetBulk hashes and inserts in bulk; parquet-go has no bulk lookup.
func parquetBulk(n int) contender {
	f, c := newParquet(n)
	hashes := make([]uint64, bulkRun)
	c.add = func(k *keys) {
		for rest := arrays(k); len(rest) > 0; {
			run := xxhash.MultiSum64Uint128(hashes, rest)
			f.InsertBulk(hashes[:run])
			rest = rest[run:]
		}
	}
	c.lookUp = func(k *keys, out []bool) {
		for rest := arrays(k); len(rest) > 0; {
			run := xxhash.MultiSum64Uint128(hashes, rest)
			for i, hash := range hashes[:run] {
				out[i] = f.Check(hash)
			}
			rest, out = rest[run:], out[run:]
		}
	}
	return c
}
