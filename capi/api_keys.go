package main

import "C"
import (
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/probe"
)

// # Single keys

// Adds the len bytes at key, which may be NULL if len is 0.
//
//export ohbfgo_add
func ohbfgo_add(f handle, key bytesIn, len size) status {
	return with(f, func(f *filter.Filter) { must(f.Do(probe.Add, array[byte](key, len, "key"))) })
}

// Returns 1 if the key may have been added, 0 if it certainly was not, or a
// negative error. An error that goes unchecked therefore reads as "maybe".
//
//export ohbfgo_contains
func ohbfgo_contains(f constHandle, key bytesIn, len size) answer {
	return asking(f, func(f *filter.Filter) (bool, error) {
		return f.Do(probe.Contains, array[byte](key, len, "key"))
	})
}

// Adds a key, and sets *was_present to whether it was there already.
//
//export ohbfgo_test_and_add
func ohbfgo_test_and_add(f handle, key bytesIn, len size, was_present boolsOut) status {
	return answering(f, was_present, func(f *filter.Filter) (bool, error) {
		return f.Do(probe.TestAndAdd, array[byte](key, len, "key"))
	})
}

// ohbf_add for an integer's 8 little-endian bytes. Signed integers convert.
//
//export ohbfgo_add_u64
func ohbfgo_add_u64(f handle, key uint64) status {
	return with(f, func(f *filter.Filter) { must(f.DoUint64(probe.Add, key)) })
}

// ohbf_contains for an integer.
//
//export ohbfgo_contains_u64
func ohbfgo_contains_u64(f constHandle, key uint64) answer {
	return asking(f, func(f *filter.Filter) (bool, error) {
		return f.DoUint64(probe.Contains, key)
	})
}

// ohbf_test_and_add for an integer.
//
//export ohbfgo_test_and_add_u64
func ohbfgo_test_and_add_u64(f handle, key uint64, was_present boolsOut) status {
	return answering(f, was_present, func(f *filter.Filter) (bool, error) {
		return f.DoUint64(probe.TestAndAdd, key)
	})
}

// ohbf_add for a filter with an external hash, which takes these calls and no
// keys. The hash is 1 to 64 lanes, least significant first. The blocked layout
// uses the lowest, which must be uniform in all 64 bits.
//
//export ohbfgo_add_hash
func ohbfgo_add_hash(f handle, lanes wordsIn, count size) status {
	return with(f, func(f *filter.Filter) { must(f.DoHash(probe.Add, array[uint64](lanes, count, "lanes"))) })
}

// ohbf_contains for an external hash.
//
//export ohbfgo_contains_hash
func ohbfgo_contains_hash(f constHandle, lanes wordsIn, count size) answer {
	return asking(f, func(f *filter.Filter) (bool, error) {
		return f.DoHash(probe.Contains, array[uint64](lanes, count, "lanes"))
	})
}

// ohbf_test_and_add for an external hash.
//
//export ohbfgo_test_and_add_hash
func ohbfgo_test_and_add_hash(f handle, lanes wordsIn, count size, was_present boolsOut) status {
	return answering(f, was_present, func(f *filter.Filter) (bool, error) {
		return f.DoHash(probe.TestAndAdd, array[uint64](lanes, count, "lanes"))
	})
}

// # Batches

// Adds a batch of keys, many times faster than single calls do. A batch is
// checked whole before the first key goes in, so an error changes nothing.
//
//export ohbfgo_add_many
func ohbfgo_add_many(f handle, keys keysIn) status {
	return with(f, func(f *filter.Filter) { applyBatch(f, probe.Add, keys, 0) })
}

// Sets out[i] to whether key i may have been added. out has room for keys->count.
//
//export ohbfgo_contains_many
func ohbfgo_contains_many(f constHandle, keys keysIn, out boolsOut) status {
	return with(f, func(f *filter.Filter) { applyBatch(f, probe.Contains, keys, out) })
}

// Adds the keys in order, and sets out[i] to whether key i was there already.
//
//export ohbfgo_test_and_add_many
func ohbfgo_test_and_add_many(f handle, keys keysIn, out boolsOut) status {
	return with(f, func(f *filter.Filter) { applyBatch(f, probe.TestAndAdd, keys, out) })
}
