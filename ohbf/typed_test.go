package ohbf_test

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/keys"
	"github.com/ohbf/ohbf/internal/testkit"
	"github.com/ohbf/ohbf/ohbf"
)

func TestVectorsTypedKeys(t *testing.T) {
	type typed struct {
		Seconds, Nanoseconds int64
		Days, Scale          int
		Unscaled             string
		Members              []string `json:"members_hex"`
		Key                  string   `json:"key_hex"`
	}
	var file struct {
		Typed struct{ Instants, Dates, Decimals, Rows []typed } `json:"typed_keys"`
	}
	require.NoError(t, json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &file))
	check := func(vectors []typed, key func(typed) []byte) {
		require.NotEmpty(t, vectors)
		for _, v := range vectors {
			assert.Equal(t, v.Key, hex.EncodeToString(key(v)), "%+v", v)
		}
	}
	check(file.Typed.Instants, func(v typed) []byte {
		return ohbf.AppendInstant(nil, time.Unix(v.Seconds, v.Nanoseconds).In(time.FixedZone("", 19800)))
	})
	check(file.Typed.Dates, func(v typed) []byte {
		return ohbf.AppendInstant(nil, time.Date(1970, 1, 1+v.Days, 0, 0, 0, 0, time.UTC))
	})
	check(file.Typed.Decimals, func(v typed) []byte {
		unscaled, _ := new(big.Int).SetString(v.Unscaled, 10)
		column, list := must(keys.DecimalColumn(testkit.DecimalBytes(unscaled, 16), 16, v.Scale)), []string{""}
		column.Encode(list, 0, make([]byte, column.Room()))
		return []byte(list[0])
	})
	check(file.Typed.Rows, func(v typed) (row []byte) {
		for _, member := range v.Members {
			row = ohbf.AppendRow(row, must(hex.DecodeString(member)))
		}
		return row
	})
}

func TestRowKeysAreTheRowsOfTheirColumns(t *testing.T) {
	names, ids := numbered("name", 500), sequence(7, 500)
	pairs := must(ohbf.RowKeys(ohbf.StringKeys(names), ohbf.Uint64Keys(ids)))
	each(t, keyed, func(t *testing.T, c config) {
		batched, singly := c.new(t, 1000, 1e-4), c.new(t, 1000, 1e-4)
		batched.AddMany(pairs)
		batched.AddMany(must(ohbf.RowKeys(pairs, ohbf.StringKeys(names))))
		for i, name := range names {
			pair := ohbf.AppendRow(nil, []byte(name), binary.LittleEndian.AppendUint64(nil, ids[i]))
			singly.Add(pair)
			singly.Add(ohbf.AppendRow(nil, pair, []byte(name)))
		}
		assert.True(t, batched.Equal(singly))
		assert.Equal(t, singly.Len(), batched.Len())
	})
}

func TestBadColumnsAreRefused(t *testing.T) {
	two := ohbf.Uint64Keys(sequence(0, 2))
	for cause, columns := range map[string][]ohbf.Keys{
		"at least one column":                       nil,
		"column 1 has 3 keys, and there are 2 rows": {two, ohbf.Uint64Keys(sequence(0, 3))},
		"not hashes": {two, ohbf.HashKeys(sequence(0, 2))},
	} {
		rows, err := ohbf.RowKeys(columns...)
		assert.ErrorIs(t, err, ohbf.ErrInvalidArgument)
		assert.ErrorContains(t, err, cause)
		assert.Zero(t, rows.Len())
	}
}
