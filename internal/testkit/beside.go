package testkit

import (
	"testing"
	"time"
)

// Beside runs ours and a peer in alternation, each on n keys. It reports both
// times, and returns ours over the peer's. Each first runs once untimed: in a
// virtual machine, whichever is first to touch fresh memory pays for both.
func Beside(b *testing.B, n int, ours, peer func()) float64 {
	ours()
	peer()
	var spent [2]time.Duration
	for b.Loop() {
		for side, run := range []func(){ours, peer} {
			start := time.Now()
			run()
			spent[side] += time.Since(start)
		}
	}
	keys := float64(b.N) * float64(n)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/keys, "ns/key")
	b.ReportMetric(float64(spent[1])/keys, "peer-ns/key")
	return float64(spent[0]) / float64(spent[1])
}
