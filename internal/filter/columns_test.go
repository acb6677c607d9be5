package filter

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/batch"
	"github.com/ohbf/ohbf/internal/hashing"
	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/probe"
	"github.com/ohbf/ohbf/internal/relaxed"
	"github.com/ohbf/ohbf/internal/shape"
	"github.com/ohbf/ohbf/internal/testkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tableMaker makes random columns, and beside each its keys by the model.
type tableMaker struct {
	*rand.Rand
	longest int // of a text
}

// integer favours the extremes, and small numbers of either sign.
func (m tableMaker) integer() int64 {
	if m.IntN(8) == 0 {
		return []int64{math.MinInt64, math.MaxInt64, -1e9, 1e9}[m.IntN(4)]
	}
	return int64(m.Uint64()) >> m.IntN(64)
}

func (m tableMaker) text() []byte {
	text := make([]byte, m.IntN([]int{4, 14, 14, m.longest}[m.IntN(4)]))
	for i := range min(len(text), 40) {
		text[i] = "\x00ab"[m.IntN(3)]
	}
	return text
}

func (m tableMaker) decimal(width int) []byte {
	number := big.NewInt(m.integer())
	number.Add(number.Lsh(number, uint(m.IntN(3))), big.NewInt(m.Int64N(3)-1)) // to either side of 2^63 and 2^64
	number.Mul(number, new(big.Int).Exp(big.NewInt(10), big.NewInt(m.Int64N(1+m.Int64N(60))), nil))
	return testkit.DecimalBytes(number, width)
}

const columnForms = 9

func (m tableMaker) column(form, n, depth int) (keys.Column, [][]byte) {
	want, words, small, data := make([][]byte, n), make([]uint64, n), make([]uint32, n), []byte(nil)
	for i := range n {
		words[i] = uint64(m.integer())
		small[i] = uint32(words[i])
	}
	inner := func(n int) (keys.Column, [][]byte) { return m.column(m.IntN(columnForms-depth), n, 2) }
	switch form {
	case 0:
		for i, word := range words {
			want[i] = binary.LittleEndian.AppendUint64(nil, word)
		}
		return keys.ColumnOf(keys.Batch{Kind: keys.Integers, N: n, Words: words}), want
	case 1:
		offsets := []uint32{0}
		for i := range want {
			want[i] = m.text()
			data = append(data, want[i]...)
			offsets = append(offsets, uint32(len(data)))
		}
		return keys.ColumnOf(must(keys.PackedKeys(data, offsets))), want
	case 2:
		for i := range want {
			data = append(data, append(m.text(), 0, 0, 0, 0, 0)[:5]...)
			want[i] = bytes.TrimRight(data[5*i:], "\x00")
		}
		if m.IntN(2) == 0 {
			return keys.PaddedColumn(data, 5), want
		}
		return keys.ColumnOf(must(keys.FixedKeys(data, 5))), slices.Collect(slices.Chunk(data, 5))
	case 3:
		buffers := make([][]byte, 2)
		for i := range want {
			want[i] = m.text()
			var view [keys.ViewSize]byte
			binary.NativeEndian.PutUint32(view[:], uint32(len(want[i])))
			if copy(view[4:], want[i]); len(want[i]) > keys.MaxInline {
				binary.NativeEndian.PutUint32(view[8:], uint32(i%2))
				binary.NativeEndian.PutUint32(view[12:], uint32(len(buffers[i%2])))
				buffers[i%2] = append(buffers[i%2], want[i]...)
			}
			data = append(data, view[:]...)
		}
		return must(keys.ViewColumn(data, buffers)), want
	case 4:
		perSecond := []int64{1, 1e3, 1e6, 1e9}[m.IntN(4)]
		for i, word := range words {
			want[i] = testkit.InstantKey(int64(word), perSecond)
		}
		return must(keys.InstantColumn(words, uint64(perSecond))), want
	case 5:
		for i, days := range small {
			want[i] = testkit.DateKey(int32(days))
		}
		return keys.DateColumn(small), want
	case 6:
		width, scale := 4<<m.IntN(4), []int{0, m.IntN(8) - 3, m.IntN(120) - 30}[m.IntN(3)]
		for i := range want {
			data = append(data, m.decimal(width)...)
			want[i] = testkit.DecimalKey(data[i*width:], scale)
		}
		return must(keys.DecimalColumn(data, width, scale)), want
	case 7:
		dictionary, entries := inner(1 + m.IntN(2*n))
		for i := range want {
			small[i] %= uint32(len(entries))
			want[i] = entries[small[i]]
		}
		return must(keys.IndexedColumn(dictionary, small)), want
	}
	members := make([]keys.Column, m.IntN(4))
	for j := range members {
		var their [][]byte
		members[j], their = inner(n)
		for i := range want {
			want[i] = append(want[i], testkit.RowKey(their[i])...)
		}
	}
	return must(keys.RowColumn(n, members)), want
}

func requireAsItsKeys(t *testing.T, layout shape.Layout, o Options, column keys.Column, want [][]byte) {
	byColumn, byKeys := newFilter(t, layout, o), newFilter(t, layout, o)
	got, expected := make([]bool, len(want)), make([]bool, len(want))
	require.NoError(t, byColumn.Apply(probe.TestAndAdd, new(column.Batch()), got))
	require.NoError(t, byKeys.Apply(probe.TestAndAdd, &keys.Batch{Kind: keys.Slices, N: len(want), Slices: want}, expected))
	require.Equal(t, expected, got)
	require.Equal(t, byKeys.Len(), byColumn.Len())
	require.True(t, must(byKeys.Equal(byColumn)))
}

func TestAColumnIsItsKeys(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		m := tableMaker{rand.New(rand.NewPCG(1, 2)), 0}
		for round := range 24 * columnForms {
			n := 1 + m.IntN(600)
			if m.longest = []int{40, 40, 3000, 300 << 10}[round%4]; round%4 == 3 {
				n = 1 + n%8 // these keys do not fit in a workspace
			}
			column, want := m.column(round%columnForms, n, 0)
			layout := []shape.Layout{shape.Partitioned, shape.Blocked}[m.IntN(2)]
			requireAsItsKeys(t, layout, []Options{{}, {Kind: Some(shape.Counting)}, {Growth: Some(shape.Strict)}}[m.IntN(3)], column, want)
		}
	})
}

func TestRowsOfUniformMembers(t *testing.T) {
	m := tableMaker{rand.New(rand.NewPCG(9, 10)), 40}
	const n = 600
	for _, forms := range [][]int{{0, 0}, {2, 4}, {5, 2, 0}, slices.Repeat([]int{4}, 30)} {
		members, want := []keys.Column(nil), make([][]byte, n)
		for len(members) < len(forms) {
			if column, their := m.column(forms[len(members)], n, 0); column.Uniform() {
				members = append(members, column)
				for i := range want {
					want[i] = append(want[i], testkit.RowKey(their[i])...)
				}
			}
		}
		rows := must(keys.RowColumn(n, members))
		requireAsItsKeys(t, shape.Blocked, Options{}, rows, want)
		for i := range want {
			want[i] = testkit.RowKey(want[i], want[i])
		}
		requireAsItsKeys(t, shape.Partitioned, Options{}, must(keys.RowColumn(n, []keys.Column{rows, rows})), want)
	}
}

func TestAColumnOnSeveralCores(t *testing.T) {
	m := tableMaker{rand.New(rand.NewPCG(3, 4)), 40}
	const n = 2*batch.ShareSize + 77
	instants, want := m.column(4, n, 0)
	indices, chosen := make([]uint32, n), make([][]byte, n)
	for i := range indices {
		indices[i] = m.Uint32N(n)
		chosen[i] = want[indices[i]]
	}
	for _, layout := range []shape.Layout{shape.Partitioned, shape.Blocked} {
		o := Options{Threads: Some(2)}
		requireAsItsKeys(t, layout, o, instants, want)
		requireAsItsKeys(t, layout, o, must(keys.IndexedColumn(instants, indices)), chosen)
	}
}

// countingHasher counts the keys that it hashes.
type countingHasher struct {
	hashing.Hasher
	keys int
}

func (h *countingHasher) SumRun(dst []uint64, batch *keys.Batch, start, n int) {
	h.keys += n
	h.Hasher.SumRun(dst, batch, start, n)
}

func TestADictionaryIsHashedOnce(t *testing.T) {
	dictionary := keys.DateColumn(make([]uint32, 300))
	for rows, hashed := range map[int]int{5000: 300, 7: 7} {
		f := newFilter(t, shape.Blocked, Options{})
		counter := &countingHasher{Hasher: f.hasher}
		f.hasher = counter
		require.NoError(t, f.Apply(probe.Add, new(must(keys.IndexedColumn(dictionary, make([]uint32, rows))).Batch()), nil))
		assert.Equal(t, hashed, counter.keys)
		assert.EqualValues(t, rows, f.Len())
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	m := tableMaker{rand.New(rand.NewPCG(5, 6)), 40}
	var members []keys.Column
	for form := range columnForms {
		column, _ := m.column(form, 300, 0)
		members = append(members, column)
	}
	f, rows := newFilter(t, shape.Blocked, Options{}), must(keys.RowColumn(300, members))
	batch := rows.Batch()
	if allocations := testing.AllocsPerRun(10, func() { _ = f.Apply(probe.Add, &batch, nil) }); !relaxed.RaceDetector {
		assert.Zero(t, allocations)
	}
}

func TestAMemberPastTheLimitIsRefused(t *testing.T) {
	if math.MaxInt > keys.MaxMember {
		limit := uint64(keys.MaxMember)
		_, err := keys.RowColumn(0, []keys.Column{keys.PaddedColumn(nil, int(limit+1))})
		assert.ErrorContains(t, err, "the limit is 4294967295")
	}
	_, err := keys.RowColumn(0, []keys.Column{keys.PaddedColumn(nil, math.MaxInt32/4)})
	assert.NoError(t, err)
}

func BenchmarkColumns(b *testing.B) {
	const n = 1 << 16
	m := tableMaker{rand.New(rand.NewPCG(7, 8)), 20}
	column := func(form int) keys.Column { c, _ := m.column(form, n, 0); return c }
	for _, c := range []struct {
		name string
		keys.Column
	}{
		{"instants", must(keys.InstantColumn(make([]uint64, n), 1e6))}, {"views", column(3)}, {"decimals", column(6)},
		{"two integers", must(keys.RowColumn(n, []keys.Column{column(0), column(0)}))},
		{"integer and view", must(keys.RowColumn(n, []keys.Column{column(0), column(3)}))},
		{"dictionary", must(keys.IndexedColumn(keys.DateColumn(make([]uint32, 1000)), make([]uint32, n)))},
	} {
		b.Run(c.name, func(b *testing.B) {
			f, batch, out := must(New(n, 0.01, &Options{Layout: Some(shape.Blocked)})), c.Batch(), make([]bool, n)
			for b.Loop() {
				require.NoError(b, f.Apply(probe.Contains, &batch, out))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/key")
		})
	}
}
