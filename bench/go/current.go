//go:build !released

package main

import (
	pebble "github.com/cockroachdb/pebble/v2/bloom"

	"github.com/ohbf/ohbf/ohbf"
)

var singleWriter = ohbf.SingleWriter()

func init() { contests["saved"] = contest{savedBytes, pebbleBytes} }

// savedBytes asks a filter that is only a slice of bytes, as a storage engine does.
func savedBytes(n int) contender {
	f, c := newFilter(n, []ohbf.Option{blocked})
	var saved []byte
	c.fill = func(k *keys) {
		f.Clear()
		f.AddMany(contiguous(k))
		saved = must(f.MarshalBinary())
	}
	c.lookUp = func(k *keys, out []bool) { lookUpSaved(saved, k, out) }
	return c
}

//go:noinline
func lookUpSaved(saved []byte, k *keys, out []bool) {
	for i := range k.len() {
		out[i] = must(ohbf.ContainsSaved(saved, k.at(i)))
	}
}

// pebbleBytes has the 10 bits a key that Pebble advises for 1%.
func pebbleBytes(int) contender {
	const policy, wholeTable = pebble.FilterPolicy(10), 0
	var saved []byte
	return contender{
		bits: func() uint64 { return 8 * uint64(len(saved)) },
		fill: func(k *keys) {
			writer := policy.NewWriter(wholeTable)
			for _, key := range k.list {
				writer.AddKey(key)
			}
			saved = writer.Finish(nil)
		},
		lookUp: func(k *keys, out []bool) {
			for i := range k.len() {
				out[i] = policy.MayContain(wholeTable, saved, k.at(i))
			}
		},
	}
}
