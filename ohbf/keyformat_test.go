package ohbf_test

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

func TestVectorsKeyFormats(t *testing.T) {
	var file struct {
		Rows []struct {
			Format ohbf.KeyFormat
			Text   string   `json:"text_hex"`
			Keys   []string `json:"keys_hex"`
		} `json:"key_formats"`
	}
	require.NoError(t, json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &file))
	require.NotEmpty(t, file.Rows)
	for i, row := range file.Rows {
		text := must(hex.DecodeString(row.Text))
		f, m := withModel(t, keyed[i%len(keyed)], row.Format, 1000)
		f.Add(text)
		if key, err := row.Format.AppendKey(nil, text); row.Keys == nil {
			require.ErrorIs(t, err, ohbf.ErrInvalidArgument)
			require.Equal(t, err, f.Err())
			require.True(t, f.Contains(text), "it is its own key")
			continue
		} else if row.Format.Window() == 0 {
			require.Equal(t, row.Keys[0], hex.EncodeToString(key))
		}
		for _, key := range row.Keys {
			m.Add(must(hex.DecodeString(key)))
		}
		m.requireSameAs(t, f)
		present, total := f.Overlap(text)
		require.Equal(t, []int{len(row.Keys), len(row.Keys)}, []int{int(present), int(total)})
		require.NoError(t, f.Err())
	}
}

// spellings has two ways to write key i, in each format that makes one key of a text.
var spellings = map[ohbf.KeyFormat][2]string{
	ohbf.Lower: {"É%dX", " é%dx"}, ohbf.Hex: {"%032X", "0x%032x"}, ohbf.Int: {"%d", "+%012d\t"},
}

func TestEveryCallAppliesTheKeyFormat(t *testing.T) {
	const n = 5000 // more than are made into keys at a time
	for format, spelling := range spellings {
		var texts [2][]string
		var made [][]byte
		for i := range n {
			texts[0], texts[1] = append(texts[0], fmt.Sprintf(spelling[0], i)), append(texts[1], fmt.Sprintf(spelling[1], i))
			made = append(made, must(format.AppendKey(nil, []byte(texts[0][i]))))
		}
		for _, c := range []config{keyed[0], keyed[3]} {
			f, m := withModel(t, c, format, 2*n, ohbf.Counting())
			f.AddMany(ohbf.StringKeys(texts[0][:n-2]))
			f.AddString(texts[0][n-2])
			require.False(t, f.TestAndAddString(texts[1][n-1]))
			m.AddMany(ohbf.ByteKeys(made))
			m.requireSameAs(t, f)
			for _, list := range []ohbf.Keys{ohbf.StringKeys(texts[1]), ohbf.ByteKeys(made), ohbf.RawKeys(ohbf.ByteKeys(made))} {
				require.Equal(t, n, countPresent(f, list), format)
			}
			present, total := make([]uint64, n+1), make([]uint64, n+1)
			f.OverlapMany(ohbf.StringKeys(append(texts[1], fmt.Sprintf(spelling[0], n))), present, total)
			require.Equal(t, []uint64{1, 1, 0, 1, 1}, []uint64{present[0], present[n-1], present[n], total[0], total[n]})

			other, out := []byte(texts[1][7]), make([]bool, n)
			require.Equal(t, m.Positions(made[7]), f.Positions(other))
			plain := keep(t, must(f.Flatten()))
			ohbf.ContainsEach([]*ohbf.Filter{plain, plain, m.Filter, f}, other, out)
			require.Equal(t, []bool{true, true, false, true}, out[:4])
			require.True(t, plain.Contains(other) && plain.TestAndAdd(other) && must(plain.Threshold(0.5)).Contains(other))

			require.True(t, f.RemoveString(texts[1][0]))
			f.RemoveMany(ohbf.StringKeys(texts[1][1:]), out)
			require.Zero(t, f.FillRatio())
			require.NoError(t, f.Err())
		}
	}
}

func TestAnIntegerIsAKeyInEveryFormat(t *testing.T) {
	number := binary.LittleEndian.Uint64([]byte("12345678"))
	for _, format := range []ohbf.KeyFormat{ohbf.Lower, ohbf.Hex, ohbf.Int, ohbf.Words(2)} {
		f, m := withModel(t, keyed[3], format, 100, ohbf.Counting())
		for _, each := range []*ohbf.Filter{f, m.Filter} {
			each.AddUint64(number)
			each.AddMany(ohbf.Uint64Keys([]uint64{number, 'A'}))
			require.True(t, each.ContainsUint64('A') && each.RemoveUint64(number) && !each.TestAndAddUint64('a'))
		}
		m.requireSameAs(t, f)
	}
}

func TestARowHasTheFormatAppliedToEachMember(t *testing.T) {
	f, m := withModel(t, keyed[3], ohbf.Lower, 100)
	long, number := strings.Repeat("Q", 'A'), binary.LittleEndian.AppendUint64(nil, 'Z')
	f.AddMany(must(ohbf.RowKeys(ohbf.StringKeys([]string{long + " "}), ohbf.StringKeys([]string{""}), ohbf.Uint64Keys([]uint64{'Z'}))))
	m.Add(ohbf.AppendRow(nil, []byte(strings.ToLower(long)), nil, number))
	m.requireSameAs(t, f)
	require.True(t, f.Contains(ohbf.AppendRow(nil, []byte(long), []byte(" "), number)))
}

func TestTheKeyFormatGoesWhereTheFilterDoes(t *testing.T) {
	f := keyed[0].new(t, 100, 0.01, ohbf.WithKeyFormat(ohbf.DNA(31)))
	path := filepath.Join(t.TempDir(), "f.ohbf")
	require.NoError(t, f.Save(path))
	require.Equal(t, ohbf.DNA(31), must(ohbf.Inspect(path)).KeyFormat)
	for _, same := range []*ohbf.Filter{must(f.Clone()), must(ohbf.Load(path)), must(ohbf.Open(path, ohbf.WithKeyFormat(ohbf.DNA(31))))} {
		require.Equal(t, "dna:31", keep(t, same).KeyFormat().String())
		require.Contains(t, same.String(), "dna:31")
		require.NoError(t, same.Union(f))
	}
	for _, format := range []ohbf.KeyFormat{ohbf.Text, ohbf.DNA(30), ohbf.Words(31)} {
		other := keyed[0].new(t, 100, 0.01, ohbf.WithKeyFormat(format))
		require.False(t, other.Equal(f))
		_, err := ohbf.Load(path, ohbf.WithKeyFormat(format))
		for _, err := range []error{err, other.Union(f), other.Intersect(f)} {
			require.ErrorIs(t, err, ohbf.ErrMismatch)
			require.ErrorContains(t, err, "dna:31")
		}
	}
}

func TestImpossibleKeyFormatsAreRefused(t *testing.T) {
	for _, options := range [][]ohbf.Option{
		{ohbf.WithKeyFormat(ohbf.Words(0))}, {ohbf.WithKeyFormat(ohbf.DNA(256 + 31))}, {ohbf.WithKeyFormat(ohbf.DNA(-1))},
		{ohbf.WithKeyFormat(99)}, {ohbf.WithKeyFormat(ohbf.Hex), ohbf.WithHash(ohbf.External)},
	} {
		_, err := ohbf.New(100, 0.01, options...)
		require.ErrorIs(t, err, ohbf.ErrInvalidArgument)
		require.ErrorContains(t, err, "key format")
	}
	require.Panics(t, func() { ohbf.Lower.CountStream() })
}

// Version 0.1.1's command made these files, each of one key.
func TestFormat2NamesItsKeyFormatInItsMetadata(t *testing.T) {
	for format, texts := range map[ohbf.KeyFormat][]string{
		ohbf.Lower: {"ANN@example.com", "ann@example.com"},
		ohbf.Hex:   {"0cc175b9c0f1b6a831c399e269772661", "\x0c\xc1\x75\xb9\xc0\xf1\xb6\xa8\x31\xc3\x99\xe2\x69\x77\x26\x61"},
		ohbf.Int:   {"-12", "\xf4\xff\xff\xff\xff\xff\xff\xff"},
	} {
		old := keep(t, must(ohbf.Load("testdata/keys/"+format.String()+".ohbf")))
		for _, f := range []*ohbf.Filter{old, keep(t, must(ohbf.FromBytes(must(old.MarshalBinary()))))} {
			require.Equal(t, format, f.KeyFormat())
			require.Equal(t, 2, countPresent(f, ohbf.StringKeys(texts)))
			require.JSONEq(t, `{"ohbf.keys":"`+format.String()+`"}`, string(f.Metadata()))
		}
	}
}

func TestNoKeyFormatAllocates(t *testing.T) {
	for _, format := range []ohbf.KeyFormat{ohbf.Lower, ohbf.Hex, ohbf.Int, ohbf.Words(2), ohbf.DNA(3), ohbf.DNA(33)} {
		text := map[bool]string{false: "1234", true: strings.Repeat("GATTACAGATTACAGATTACAGATTACAGATTACA É ", 200)}[format.Window() > 0]
		f := keyed[3].new(t, 100_000, 0.01, ohbf.WithKeyFormat(format), ohbf.Counting(), ohbf.Fixed())
		near := must(f.Threshold(0.5))
		allocations := testing.AllocsPerRun(10, func() {
			var out [2]bool
			var present, total [2]uint64
			texts := ohbf.StringKeys([]string{text, text})
			near.TestAndAddMany(texts, out[:])
			f.AddMany(texts)
			f.OverlapMany(texts, present[:], total[:])
			f.RemoveMany(texts, out[:])
			f.AddString(text)
			f.OverlapString(text)
			_, _ = near.ContainsString(text), f.ContainsString(text)
		})
		require.True(t, allocations == 0 || raceDetector, "%v: %v", format, allocations) // the detector empties pools at random
	}
}

// Version 0.1.1 made this file, of one key.
func TestALiveFileOfFormat2NamesItsKeyFormatInItsMetadata(t *testing.T) {
	opened, path := openCopy(t, must(os.ReadFile("testdata/keys/lower-live.ohbf")))
	joined := keep(t, must(keyed[3].new(t, 10, 1e-6).Share(path)))
	joined.AddString("BOB@example.com")
	for _, f := range []*ohbf.Filter{opened, joined, keep(t, must(ohbf.Load(path)))} {
		require.Equal(t, ohbf.Lower, f.KeyFormat())
		require.Equal(t, 2, countPresent(f, ohbf.StringKeys([]string{"ANN@example.com", "Bob@Example.com"})))
	}
}

func TestALiveFileHasOneKeyFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.ohbf")
	shared, err := keyed[3].new(t, 100, 0.01, ohbf.WithKeyFormat(ohbf.Words(2))).Share(path)
	if !canShare {
		require.ErrorIs(t, err, ohbf.ErrUnsupported)
		return
	}
	keep(t, must(shared, err)).AddString("a b c")
	require.True(t, keep(t, must(ohbf.Open(path, ohbf.Shared()))).ContainsString("B, C"))
	_, err = keyed[3].new(t, 100, 0.01).Share(path)
	require.ErrorIs(t, err, ohbf.ErrMismatch)
}
