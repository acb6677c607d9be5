package keys

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/testkit"
)

func drain(s Splitter, room int) (all []string) {
	for s.Left() > 0 {
		all = append(all, s.Next(make([]string, room))...)
	}
	return all
}

func TestSeparatedKeysAreWhatSplitGives(t *testing.T) {
	r := testkit.Random(1)
	for length := range 300 {
		data := make([]byte, length)
		for i, rarity := 0, 1+r.IntN(100); i < length; i++ {
			if data[i] = byte(r.Uint32()); r.IntN(rarity) == 0 {
				data[i] = ','
			}
		}
		got := drain(SplitSeparated(testkit.Guarded(t, data), ','), 1+r.IntN(9))
		require.Equal(t, strings.Split(string(data), ","), got)
	}
}

func TestPaddedKeysLoseOnlyTrailingZeros(t *testing.T) {
	got := drain(SplitPadded([]byte("ab\x00\x00\x00\x00\x00c\x00def"), 3), 3)
	require.Equal(t, []string{"ab", "", "\x00c", "def"}, got)
}

func TestEmptySpansMayHaveAnyAddress(t *testing.T) {
	require.Equal(t, []string{"", ""}, drain(SplitSpans([]Span{{1, 0}, {0, 0}}), 1))
}
