//go:build !nothreads

package main

import "github.com/ohbf/ohbf/ohbf"

// These contests are apart because `make bench-against` builds this program
// against revisions that have no WithThreads.
func init() {
	two := ohbf.WithThreads(2)
	contests["threads"] = contest{batches(contiguous, blocked, two), batches(contiguous, blocked)}
	contests["default-threads"] = contest{addsOnly(batches(contiguous, two)), batches(contiguous)}
}

func addsOnly(one maker) maker {
	return func(n int) contender {
		c := one(n)
		c.lookUp = nil
		return c
	}
}
