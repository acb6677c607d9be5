package fastmod_test

import (
	"math/bits"
	"testing"

	"github.com/ohbf/ohbf/fastmod"
	"github.com/ohbf/ohbf/internal/testkit"
)

// BenchmarkReduce reduces 3-lane hashes by 7 primes, beside hardware division.
func BenchmarkReduce(b *testing.B) {
	const n = 256
	primes := []uint64{136883, 136889, 136897, 136943, 136949, 136951, 136963}
	src, dst := testkit.Words(testkit.Random(1), 3*n), make([]uint64, len(primes)*n)
	testkit.EachKernel(b, func(b *testing.B) {
		set, _ := fastmod.NewSet(primes)
		ratio := testkit.Beside(b, n, func() { set.ModWideMany(dst, src, 3) }, func() {
			for p, m := range primes {
				for i := range n {
					dst[p*n+i] = bits.Rem64(bits.Rem64(src[2*n+i], src[n+i], m), src[i], m)
				}
			}
		})
		b.ReportMetric(1/ratio, "speedup")
	})
}
