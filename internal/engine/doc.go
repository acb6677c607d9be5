// Package engine is the filter itself. Packages ohbf and capi both import it,
// and only adapt it to their callers; ohbf documents each operation.
//
// A Filter has three parts, each chosen once, when it is made:
//
//   - a hasher turns keys into hashes (hasher.go);
//   - a probe turns hashes into positions, and reads and writes them (probe.go).
//     Its layout also knows how to size and check a filter (layout.go), and its
//     kind says whether a position is a bit, a count or a time (kind.go);
//   - a storage says where the bits and the count lie, and who may write
//     (storage.go).
//
// # Threads
//
// This contract holds in every language, and on weakly ordered CPUs.
//
// A filter takes one writer at a time, beside any number of readers. A
// concurrent filter takes any number of both. A reader finds every key whose add
// happened before its own call, and a key that is being added may or may not be
// found. Closing or replacing a filter must not overlap any other call; capi
// sees to that for its callers.
//
// It holds because readers load each word whole, and because an add only sets
// bits: the word that it replaces and the word that it stores both have every
// earlier key. The writers of a concurrent filter use atomic instructions, and the
// one writer of any other uses the stores of package relaxed. timeline.go has the
// argument for an expiring filter, whose words also lose keys.
package engine

// Version is the version of the library. Package ohbf exports it.
const Version = "0.1.1"
