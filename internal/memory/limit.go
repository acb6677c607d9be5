//go:build !race

package memory

// heapLimit is the largest region taken from a heap, and not mapped.
const heapLimit = 256 << 10
