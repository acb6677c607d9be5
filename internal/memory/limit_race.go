//go:build race

package memory

// heapLimit is high under the race detector, which watches only the Go heap.
const heapLimit = 256 << 20
