package main

import (
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// churn makes random changes to each table and to a map, and compares them.
func churn(t *testing.T, universe, steps int) {
	for _, table := range tables {
		random := rand.New(rand.NewPCG(1, 2))
		got, want := table.make(), map[string]bool{}
		for step := range steps {
			key := strings.TrimPrefix(strconv.Itoa(random.IntN(universe)), "0") // "" is a key too
			require.Equal(t, want[key], got.Contains(key), table.name)
			growing := step/(steps/4)%2 == 0
			if want[key] = (random.IntN(5) > 0) == growing; want[key] {
				got.Add(key)
			} else {
				got.Remove(key)
			}
			switch s := got.(type) {
			case *chained:
				require.True(t, 4*s.count <= 3*len(s.buckets), "load above 0.75")
			case *open:
				require.True(t, 2*s.used <= len(s.keys), "load above 0.5")
			}
		}
		for key, present := range want {
			require.Equal(t, present, got.Contains(key), table.name)
		}
	}
}

func TestTablesAgreeWithAMap(t *testing.T) { churn(t, 3000, 40_000) }

func TestEveryKeyCollides(t *testing.T) {
	defer func(old func(string) uint64) { hash = old }(hash)
	hash = func(string) uint64 { return 1<<64 - 1 }
	churn(t, 200, 4000)
}

func TestTombstonesDoNotPileUp(t *testing.T) {
	for _, p := range []probing{linear, quadratic, double} {
		table := newOpen(p)
		for i := range 5000 {
			table.Add(strconv.Itoa(i))
			table.Remove(strconv.Itoa(i))
		}
		require.Len(t, table.keys, minSize)
	}
}

func TestSizesArePrime(t *testing.T) {
	for n := range 1000 {
		require.True(t, new(big.Int).SetUint64(primeNear(n).Value()).ProbablyPrime(0))
	}
}

func TestCompare(t *testing.T) {
	for _, n := range []int{1, 20_000} {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = strconv.Itoa(i)
		}
		var out strings.Builder
		require.NoError(t, compare(&out, keys))
		rows := strings.Split(strings.TrimSpace(out.String()), "\n")[4:]
		require.Len(t, rows, len(tables)+2)
		for i, row := range rows {
			fields := strings.Fields(row)
			lost, wrong := fields[len(fields)-2], must(strconv.Atoi(fields[len(fields)-1]))
			require.Equal(t, "0", lost, row)
			if i < len(tables) {
				require.Zero(t, wrong, row)
			} else {
				require.InDelta(t, n/200, wrong, 40, row)
			}
		}
	}
}
