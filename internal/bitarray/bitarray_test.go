package bitarray

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
)

func TestEveryRange(t *testing.T) {
	w := Words(testkit.Guarded(t, testkit.Words(testkit.Random(1), 8)))
	bytes := w.Bytes()
	for start := uint64(0); start <= 512; start++ {
		var ones uint64
		for end := start; end <= 512; end++ {
			if w.Count(start, end) != ones {
				t.Fatalf("Count(%d, %d) is %d, not %d", start, end, w.Count(start, end), ones)
			}
			if end < 512 {
				ones += uint64(bytes[end/8] >> (end % 8) & 1)
			}
			if start%8 == 0 && end%8 == 0 {
				read := make([]byte, (end-start)/8)
				w.Read(read, start/8)
				require.Equal(t, bytes[start/8:end/8], read)
			}
		}
	}
}
