// Package ohbf is a One-Hashing Bloom Filter: a set that answers "certainly
// absent" or "probably present" in about ten bits a key.
//
// A key is hashed once, and that hash modulo each of k coprime sizes gives its
// bit in each of k partitions (Lu et al., "One-Hashing Bloom Filter", IEEE
// IWQoS 2015).
//
// # Making a filter
//
// [New] takes a capacity and a false-positive rate. A filter that gets more keys than
// that grows, and keeps its rate: see [Growth]. [Plan] says what New would make without
// allocating it. The default, [Partitioned] with [BLAKE2b], takes the least memory.
// [Blocked] keeps each key in one cache line and is the fastest. [FromSizes] takes the
// partition sizes themselves.
//
// A plain filter only gains keys. [Counting] and [WithTTL] make the kinds that remove
// keys or forget them.
//
// # Keys
//
// A key is a byte string. A string is its bytes and a uint64 is its 8
// little-endian bytes, so every language sets the same bits for the same key.
// The Many methods take a batch of [Keys] and are several times faster than a
// loop. None of these calls allocates.
//
// A [KeyFormat] has the filter make its keys: in lower case, from hex or decimal digits, or
// one for each window of a text's [Words] or of a sequence's [DNA]. [Filter.Overlap] counts a
// text's windows that are present, and [Filter.Threshold] finds near copies.
//
// # Goroutines
//
// Any number of goroutines may use a filter, for any call. Writers take turns, and
// readers never wait. A reader finds every key whose add happened before its call, and
// of several test-and-adds of one key, at most one reports it as new. [Concurrent] and
// [SingleWriter] are for more speed.
//
// # Files
//
// [Filter.Save] writes a checksummed file that every binding reads. [Load]
// copies one into memory, and [Open] maps it copy-on-write. [View] uses one where it
// lies in the caller's memory. [Filter.Share] puts a filter in a file that processes
// change together.
//
// # Errors and panics
//
// Bad data gives an error that matches one of the Err variables under
// [errors.Is]. A mistake in the program panics before anything changes: a short
// out slice, use after Close, the wrong kind of key for the filter's hash, a remove
// from a filter that does not count, or a write to one that is read-only. Calls for
// keys return no error: if one cannot get a stage, it leaves that for [Filter.Err].
package ohbf

import (
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/kernel"
)

// Version is the version of this library, in every language.
const Version = filter.Version

// Kernel names the code that runs: "portable", "avx2" or "avx512". It is the
// best that the CPU has, unless the OHBF_KERNEL environment variable names a
// lower one or the build has the purego tag. All set the same bits.
func Kernel() string { return kernel.Active.String() }
