package engine

import "github.com/ohbf/ohbf/internal/blocked"

// These choose between a direct kernel and the ordinary way. They take both as
// arguments because Go's inliner charges far less for calling an argument than for
// calling a named function. A program's own loop then calls the kernel, with no frame
// in between. `go build -gcflags=-m ./ohbf` shows whether that still holds.

func routeAdd[K any](f *Filter, key K, isDirect bool, direct func(*blocked.Direct, K), ordinary func(*Filter, K)) {
	if isDirect {
		direct(&f.direct, key)
	} else {
		ordinary(f, key)
	}
}

func routeContains[K any](f *Filter, key K, isDirect bool, direct func(*blocked.Direct, K) bool, ordinary func(*Filter, K) bool) bool {
	if isDirect {
		return direct(&f.direct, key)
	}
	return ordinary(f, key)
}
