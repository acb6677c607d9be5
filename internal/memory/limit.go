//go:build !race

package memory

// heapLimit is the largest region taken from the Go heap.
const heapLimit = 256 << 10
