//go:build released

package main

import "github.com/ohbf/ohbf/ohbf"

// `make bench-against` builds this program on a release whose writers took no turns. It has
// no option to skip them, so one that changes nothing stands in.
var singleWriter = ohbf.WithThreads(1)
